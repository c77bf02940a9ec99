package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives a tape's replies to a bot's requests: the third request of a kind gets the reply that the third got. */
final class ReplyMatcher {

    private static final Set<String> JOINS = Set.of(
            "world.join",
            "world.create",
            "world.find_or_create",
            "match.join",
            "match.find_or_create",
            "matchmaker.add");

    /** For each request on the tape, by its line, the bot's request that takes its place. */
    private final Map<Integer, CompletableFuture<JsonNode>> liveRequests = new HashMap<>();

    private final Map<Integer, TapeLine> requests = new HashMap<>();

    private final Map<Integer, TapeLine> replies = new HashMap<>();

    /** Those that the bot has yet to make, by kind and in order. Automatic frames have no place in that order. */
    private final Map<String, Deque<CompletableFuture<JsonNode>>> awaited = new HashMap<>();

    private final BiConsumer<JsonNode, ObjectNode> answer;

    ReplyMatcher(TapeFile tape, BiConsumer<JsonNode, ObjectNode> answer) {
        this.answer = answer;
        Map<String, TapeLine> open = new HashMap<>();

        for (TapeLine line : tape.lines) {
            JsonNode frame = line.type().equals("world.tick") ? Json.object() : line.frame();
            String cid = line.socket() + " " + frame.path("cid");
            if (line.kind() == TapeLine.Kind.SEND) {
                open.put(cid, line);
                if (!AutomaticFrames.isAutomatic(frame)) {
                    awaited(frame).add(liveRequest(line));
                }
            } else if (line.kind() == TapeLine.Kind.RECV && frame.has("cid") && open.containsKey(cid)) {
                TapeLine request = open.remove(cid);
                this.requests.put(line.number(), request);
                this.replies.put(request.number(), line);
            }
        }
    }

    static boolean isJoin(String type) {
        return JOINS.contains(type);
    }

    /** A bot that comes back joins by id where a new one joins by mode, so those are one kind. */
    static String kindOf(JsonNode request) {
        String type = request.path("type").asString();
        if (isJoin(type)) {
            return type.substring(0, type.indexOf('.')) + " join";
        }
        return type.equals("rpc.call") ? type + request.at("/payload/method") : type;
    }

    @Nullable
    TapeLine requestOf(TapeLine reply) {
        return this.requests.get(reply.number());
    }

    /** Says whether a line is the reply to a request from before the tape. */
    boolean answersEarlierRequest(TapeLine line) {
        return !line.type().equals("world.tick") && line.frame().has("cid") && requestOf(line) == null;
    }

    @Nullable
    TapeLine replyTo(TapeLine request) {
        return this.replies.get(request.number());
    }

    void asked(JsonNode request) {
        if (!awaited(request).isEmpty()) {
            awaited(request).remove().complete(request);
        }
    }

    boolean hasAsked(TapeLine request) {
        return liveRequest(request).isDone();
    }

    /** Sends a reply now, or when the bot asks for it. An automatic frame's is never sent from here. */
    void reply(TapeLine request, ObjectNode reply) {
        liveRequest(request).thenAccept((live) -> this.answer.accept(live, reply));
    }

    private CompletableFuture<JsonNode> liveRequest(TapeLine request) {
        return this.liveRequests.computeIfAbsent(request.number(), (line) -> new CompletableFuture<>());
    }

    private Deque<CompletableFuture<JsonNode>> awaited(JsonNode request) {
        return this.awaited.computeIfAbsent(kindOf(request), (kind) -> new ArrayDeque<>());
    }
}
