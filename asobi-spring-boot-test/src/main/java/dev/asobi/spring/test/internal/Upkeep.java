package dev.asobi.spring.test.internal;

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
final class Upkeep {

    private static final Set<String> TYPES =
            Set.of("session.connect", "session.heartbeat", "world.resync", "chat.join", "chat.leave");

    private final Map<String, ObjectNode> answers = new HashMap<>();

    static boolean covers(JsonNode request) {
        return TYPES.contains(request.path("type").asString()) || asksAboutPlace(request);
    }

    private static boolean asksAboutPlace(JsonNode request) {
        return vetoes(request, "none")
                || asksAboutResume(request)
                || request.at("/payload/channel_id").asString("").endsWith(":-1,-1");
    }

    /** Says whether a client asks if its new socket was resumed, which it does before its first join of a world. */
    static boolean asksAboutResume(JsonNode request) {
        return vetoes(request, "resumed");
    }

    private static boolean vetoes(JsonNode request, String voteId) {
        return request.path("type").asString("").equals("vote.veto")
                && request.at("/payload/vote_id").asString("").equals(voteId);
    }

    /** Learns an answer ahead of its time. Whether the player is in its place changes, so that must wait. */
    void foresee(JsonNode request, ObjectNode answer) {
        if (!asksAboutPlace(request)) {
            this.answers.putIfAbsent(keyOf(request), answer);
        }
    }

    void learn(JsonNode request, ObjectNode answer) {
        this.answers.put(keyOf(request), answer);
    }

    /** Returns the tape's latest answer, or else that of a server with which all is well. */
    @Nullable
    ObjectNode answer(JsonNode request, long epochMillis) {
        ObjectNode recorded = this.answers.get(keyOf(request));
        if (recorded != null) {
            return recorded;
        }
        return switch (request.path("type").asString()) {
            case "session.heartbeat" -> Frame.envelope("session.heartbeat", Json.object("ts", epochMillis));
            case "chat.join" -> Frame.envelope("chat.joined", request.path("payload"));
            case "chat.leave" -> Frame.envelope("chat.left", request.path("payload"));
            case "vote.veto" -> {
                Refusal refusal = asksAboutResume(request)
                        ? ErrorCode.NOT_IN_MATCH.refusal()
                        : ErrorCode.failed("vote_not_found");
                yield Frame.envelope("error", refusal.body().put("reason", refusal.reason()));
            }
            default -> null;
        };
    }

    private static String keyOf(JsonNode request) {
        return request.path("type").asString() + request.path("payload");
    }
}
