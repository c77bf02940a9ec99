package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.MemoryTransport;
import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.time.Timers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One socket of a puppet, and all that it has heard. It speaks the protocol as any client does, and runs as the server. */
final class PuppetSocket implements MemoryTransport.Client {

    private final Map<String, CompletableFuture<JsonNode>> calls = new HashMap<>();

    private final Deque<JsonNode> events = new ArrayDeque<>();

    private final PuppetView view = new PuppetView();

    private final int historySize;

    final MemoryTransport wire;

    private final Timers.Timer heartbeat;

    private JsonNode matchState = MissingNode.getInstance();

    @Nullable
    String worldId;

    @Nullable
    String matchId;

    @Nullable
    String ticketId;

    /** The refusal of a frame that the server did not read far enough to find its cid. */
    private @Nullable JsonNode discarded;

    boolean authenticated;

    /** A finished world keeps ticking to its sockets, so the next one needs a new socket. */
    boolean worldFinished;

    private long sent;

    PuppetSocket(Network network, Timers timers, Duration idleTimeout, int historySize) {
        this.historySize = historySize;
        this.wire = new MemoryTransport(network, this);
        long interval = Math.max(1, idleTimeout.toMillis() / 3);
        this.heartbeat = timers.every(interval, () -> send(Frame.envelope("session.heartbeat", Json.object())));
    }

    /** Sends a frame that is answered. The future holds the whole answer, which may be a refusal. */
    CompletableFuture<JsonNode> call(String type, JsonNode payload) {
        String cid = Long.toString(++this.sent);
        CompletableFuture<JsonNode> answer = new CompletableFuture<>();
        this.calls.put(cid, answer);
        JsonNode refusal = send(Frame.envelope(type, payload).put("cid", cid));
        if (refusal != null) {
            this.calls.remove(cid);
            answer.complete(refusal);
        }
        return answer;
    }

    /** Sends a frame that only a refusal answers, and returns that refusal if it came at once. */
    @Nullable
    JsonNode tell(String type, JsonNode payload) {
        ObjectNode frame = Frame.envelope(type, payload);
        return send(type.equals("world.input") ? frame.put("seq", ++this.sent) : frame);
    }

    private @Nullable JsonNode send(ObjectNode frame) {
        this.discarded = null;
        this.wire.receive(true, Json.bytes(frame));
        return this.discarded;
    }

    @Override
    public void receive(boolean text, byte[] bytes) {
        JsonNode frame = text ? Json.parse(bytes) : MissingNode.getInstance();
        String type = frame.path("type").stringValue("");
        JsonNode payload = frame.path("payload");
        switch (type) {
            case "world.tick" -> this.view.apply(payload);
            case "match.state" -> this.matchState = payload;
            case "world.ack", "session.heartbeat", "" -> {}
            default -> {
                track(type, payload);
                this.events.add(frame);
                if (this.events.size() > this.historySize) {
                    this.events.remove();
                }
            }
        }
        CompletableFuture<JsonNode> call = this.calls.remove(frame.path("cid").stringValue(""));
        if (call != null) {
            call.complete(frame);
        } else if (type.equals("error")) {
            this.discarded = frame;
        }
    }

    private void track(String type, JsonNode payload) {
        switch (type) {
            case "session.connected" -> this.authenticated = true;
            case "world.joined" -> this.worldId = Json.text(payload, "world_id");
            case "match.joined" -> enterMatch(Json.text(payload, "match_id"));
            case "matchmaker.queued" -> this.ticketId = Json.text(payload, "ticket_id");
            case "matchmaker.removed", "match.matchmaker_expired", "match.matchmaker_failed" -> this.ticketId = null;
            case "match.matched" -> {
                this.ticketId = null;
                if (payload.has("player_ids")) {
                    this.worldId = Json.text(payload, "match_id");
                } else {
                    enterMatch(Json.text(payload, "match_id"));
                }
            }
            case "world.left", "world.finished" -> {
                this.worldId = null;
                this.worldFinished |= type.equals("world.finished");
                this.view.clear();
            }
            case "match.left", "match.finished" -> this.matchId = null;
            default -> {}
        }
    }

    private void enterMatch(@Nullable String id) {
        this.matchId = id;
        this.matchState = MissingNode.getInstance();
    }

    @Override
    public void closed(int code, String reason) {
        this.heartbeat.cancel();
        this.worldId = null;
        this.matchId = null;
        this.ticketId = null;
        this.calls.values().forEach(call -> call.complete(MissingNode.getInstance()));
    }

    Map<String, JsonNode> entities() {
        return (this.worldFinished || !this.wire.isOpen()) ? Map.of() : this.view.entities();
    }

    JsonNode matchState() {
        return this.matchState.deepCopy();
    }

    List<JsonNode> received(String type) {
        return this.events.stream()
                .filter(frame -> frame.path("type").stringValue("").equals(type))
                .<JsonNode>map(frame -> frame.path("payload").deepCopy())
                .toList();
    }

    /** What a puppet has heard of a world: one table for each zone, since an entity that crosses is in two for a while. */
    private static final class PuppetView {

        private final Map<JsonNode, Map<String, KnownEntity>> zones = new LinkedHashMap<>();

        private long adds;

        void apply(JsonNode tick) {
            JsonNode zone = tick.path("zone");
            if (!tick.has("frame_seq")) {
                this.zones.remove(zone);
                return;
            }
            if (tick.path("kf").booleanValue(false)) {
                this.zones.put(zone, new LinkedHashMap<>());
            }
            Map<String, KnownEntity> table = this.zones.get(zone);
            if (table == null) {
                return;
            }
            for (JsonNode update : tick.path("updates")) {
                String id = update.path("id").asString();
                String op = update.path("op").asString();
                ObjectNode fields = ((ObjectNode) update).without("op");
                KnownEntity known = table.get(id);
                if (op.equals("r")) {
                    table.remove(id);
                } else if (op.equals("a")) {
                    table.put(id, new KnownEntity(fields, ++this.adds));
                } else if (known != null) {
                    known.fields().setAll(fields);
                }
            }
        }

        /** Returns copies. Of an entity in two zones, the later add is the true one. */
        Map<String, JsonNode> entities() {
            Map<String, KnownEntity> newest = new LinkedHashMap<>();
            this.zones
                    .values()
                    .forEach(table -> table.forEach((id, known) ->
                            newest.merge(id, known, (one, other) -> (one.add() > other.add()) ? one : other)));
            Map<String, JsonNode> entities = new LinkedHashMap<>();
            newest.forEach((id, known) -> entities.put(id, known.fields().deepCopy()));
            return entities;
        }

        void clear() {
            this.zones.clear();
        }

        private record KnownEntity(ObjectNode fields, long add) {}
    }
}
