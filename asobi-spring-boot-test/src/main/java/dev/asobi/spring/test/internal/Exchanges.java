package dev.asobi.spring.test.internal;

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
final class Exchanges {

    private static final Set<String> JOINS = Set.of(
            "world.join",
            "world.create",
            "world.find_or_create",
            "match.join",
            "match.find_or_create",
            "matchmaker.add");

    private final Map<Integer, Turn> turns = new HashMap<>();

    private final Map<Integer, TapeLine> requests = new HashMap<>();

    private final Map<Integer, TapeLine> replies = new HashMap<>();

    private final Map<String, List<JsonNode>> asked = new HashMap<>();

    private final Map<Turn, ObjectNode> unclaimed = new HashMap<>();

    private final BiConsumer<JsonNode, ObjectNode> answer;

    Exchanges(TapeFile tape, BiConsumer<JsonNode, ObjectNode> answer) {
        this.answer = answer;
        Map<String, TapeLine> open = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (TapeLine line : tape.lines) {
            JsonNode frame = line.type().equals("world.tick") ? Json.object() : line.frame();
            String cid = line.socket() + " " + frame.path("cid");
            if (line.kind() == TapeLine.Kind.SEND) {
                open.put(cid, line);
                String kind = kindOf(frame);
                this.turns.put(line.number(), new Turn(kind, counts.merge(kind, 1, Integer::sum) - 1));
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
        ObjectNode reply = this.unclaimed.remove(new Turn(kindOf(request), ofKind.size()));
        ofKind.add(request);
        if (reply != null) {
            this.answer.accept(request, reply);
        }
    }

    boolean hasAsked(TapeLine request) {
        return counterpart(request) != null;
    }

    /** Sends a reply now, or when the bot asks for it. */
    void reply(TapeLine request, ObjectNode reply) {
        JsonNode counterpart = counterpart(request);
        if (counterpart != null) {
            this.answer.accept(counterpart, reply);
        } else {
            this.unclaimed.put(this.turns.get(request.number()), reply);
        }
    }

    private @Nullable JsonNode counterpart(TapeLine request) {
        Turn turn = Objects.requireNonNull(this.turns.get(request.number()));
        List<JsonNode> ofKind = this.asked.getOrDefault(turn.kind(), List.of());
        return (turn.ordinal() < ofKind.size()) ? ofKind.get(turn.ordinal()) : null;
    }

    private record Turn(String kind, int ordinal) {}
}
