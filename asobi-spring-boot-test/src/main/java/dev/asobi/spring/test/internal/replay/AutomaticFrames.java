package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers what a client sends by itself to keep its socket, its channels and its place. The timing of those frames is
 * partly chance, so a replay neither waits for them nor compares them.
 */
final class AutomaticFrames {

    private static final Set<String> TYPES =
            Set.of("session.connect", "session.heartbeat", "world.resync", "chat.join", "chat.leave");

    private final Map<String, ObjectNode> answers = new HashMap<>();

    static boolean isAutomatic(JsonNode request) {
        return TYPES.contains(request.path("type").asString())
                || isMembershipProbe(request)
                || Command.isOwnerSignal(request);
    }

    private static boolean isMembershipProbe(JsonNode request) {
        return Command.vetoes(request, "none")
                || Command.isResumeProbe(request)
                || request.at("/payload/channel_id").asString("").endsWith(":-1,-1");
    }

    /** Learns an answer ahead of its time. Whether the player is in its place changes, so that must wait. */
    void preload(JsonNode request, ObjectNode answer) {
        if (!isMembershipProbe(request)) {
            this.answers.putIfAbsent(keyOf(request), answer);
        }
    }

    void remember(JsonNode request, ObjectNode answer) {
        this.answers.put(keyOf(request), answer);
    }

    /** Returns the tape's latest answer, or else the one that a healthy server gives. */
    @Nullable
    ObjectNode answer(JsonNode request, long epochMillis) {
        ObjectNode recorded = this.answers.get(keyOf(request));
        if (recorded != null) {
            return recorded;
        }
        return switch (request.path("type").asString()) {
            case "session.heartbeat" -> Frame.envelope("session.heartbeat", Json.object("ts", epochMillis));
            case "dm.send" -> Frame.envelope("dm.sent", Json.object("channel_id", "dm"));
            case "chat.join" -> Frame.envelope("chat.joined", request.path("payload"));
            case "chat.leave" -> Frame.envelope("chat.left", request.path("payload"));
            case "vote.veto" -> {
                Refusal refusal = Command.isResumeProbe(request)
                        ? ErrorCode.NOT_IN_MATCH.refusal()
                        : ErrorCode.failed("vote_not_found");
                yield refusal.envelope();
            }
            default -> null;
        };
    }

    private static String keyOf(JsonNode request) {
        return request.path("type").asString() + request.path("payload");
    }
}
