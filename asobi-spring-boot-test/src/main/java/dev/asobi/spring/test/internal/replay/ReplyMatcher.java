package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

    private final Map<Integer, RequestKey> keys = new HashMap<>();

    private final Map<Integer, TapeLine> requests = new HashMap<>();

    private final Map<Integer, TapeLine> replies = new HashMap<>();

    private final Map<String, List<JsonNode>> asked = new HashMap<>();

    private final Map<RequestKey, ObjectNode> unclaimed = new HashMap<>();

    private final BiConsumer<JsonNode, ObjectNode> answer;

    ReplyMatcher(TapeFile tape, BiConsumer<JsonNode, ObjectNode> answer) {
        this.answer = answer;
        Map<String, TapeLine> open = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (TapeLine line : tape.lines) {
            JsonNode frame = line.type().equals("world.tick") ? Json.object() : line.frame();
            String cid = line.socket() + " " + frame.path("cid");
            if (line.kind() == TapeLine.Kind.SEND) {
                open.put(cid, line);
                String kind = kindOf(frame);
                this.keys.put(line.number(), new RequestKey(kind, counts.merge(kind, 1, Integer::sum) - 1));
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
        List<JsonNode> ofKind = this.asked.computeIfAbsent(kindOf(request), (kind) -> new ArrayList<>());
        ObjectNode reply = this.unclaimed.remove(new RequestKey(kindOf(request), ofKind.size()));
        ofKind.add(request);
        if (reply != null) {
            this.answer.accept(request, reply);
        }
    }

    boolean hasAsked(TapeLine request) {
        return liveRequest(request) != null;
    }

    /** Sends a reply now, or when the bot asks for it. */
    void reply(TapeLine request, ObjectNode reply) {
        JsonNode liveRequest = liveRequest(request);
        if (liveRequest != null) {
            this.answer.accept(liveRequest, reply);
        } else {
            this.unclaimed.put(this.keys.get(request.number()), reply);
        }
    }

    private @Nullable JsonNode liveRequest(TapeLine request) {
        RequestKey key = Objects.requireNonNull(this.keys.get(request.number()));
        List<JsonNode> ofKind = this.asked.getOrDefault(key.kind(), List.of());
        return (key.ordinal() < ofKind.size()) ? ofKind.get(key.ordinal()) : null;
    }

    private record RequestKey(String kind, int ordinal) {}
}
