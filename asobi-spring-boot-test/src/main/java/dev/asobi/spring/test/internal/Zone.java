package dev.asobi.spring.test.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One square of a world: its entities, the input waiting for them, and who hears of them. */
final class Zone {

    private static final int BROADCAST_INTERVAL = 3;

    /** An empty zone ticks this rarely, which is why its last removal can come over a second late. */
    private static final int COLD_INTERVAL = 10;

    final Coords coords;

    /** An entity is replaced, never changed, so frames can share it. */
    final Map<String, ObjectNode> entities = new LinkedHashMap<>();

    private final Map<String, Session> subscribers = new LinkedHashMap<>();

    private final Map<String, Long> acks = new HashMap<>();

    private final List<Input> inputs = new ArrayList<>();

    private final ZoneFeed feed;

    private boolean cold = true;

    Zone(Coords coords, ZoneFeed feed) {
        this.coords = coords;
        this.feed = feed;
    }

    void subscribe(Session session) {
        if (this.subscribers.put(session.playerId, session) != session) {
            session.tick(this.feed.keyframe());
        }
    }

    void unsubscribe(String playerId) {
        Session session = this.subscribers.remove(playerId);
        ZoneFrame farewell = (session != null) ? this.feed.farewell() : null;
        if (session != null && farewell != null) {
            session.tick(farewell);
        }
    }

    /** Stops sending to a session, without a farewell. */
    void forget(Session session) {
        this.subscribers.remove(session.playerId, session);
    }

    boolean isHeardBy(@Nullable Session session) {
        return session != null && this.subscribers.get(session.playerId) == session;
    }

    void resync(String playerId) {
        Session session = this.subscribers.get(playerId);
        if (session != null) {
            session.tick(this.feed.keyframe());
        }
    }

    /** Queues input for the next tick; a negative stamp means none. */
    void input(String playerId, JsonNode input, long stamp) {
        this.inputs.add(new Input(playerId, input, stamp));
    }

    void tick(long tick, MeadowScript script) {
        boolean idle = this.entities.isEmpty() && this.inputs.isEmpty();
        if (idle && this.cold && tick % COLD_INTERVAL != 0) {
            return;
        }
        this.cold = idle;
        for (Input input : this.inputs) {
            this.entities.computeIfPresent(input.playerId(), (id, entity) -> script.apply(id, entity, input.value()));
            if (input.stamp() >= 0) {
                this.acks.merge(input.playerId(), input.stamp(), Math::max);
            }
        }
        this.inputs.clear();
        this.acks.keySet().retainAll(this.subscribers.keySet());
        if (tick % BROADCAST_INTERVAL == 0) {
            broadcast(tick);
        }
    }

    private void broadcast(long tick) {
        ZoneFrame frame = this.feed.advance(tick, this.entities);
        if (frame != null) {
            this.subscribers.values().forEach(session -> session.tick(frame));
        }
        this.acks.forEach((playerId, stamp) ->
                Objects.requireNonNull(this.subscribers.get(playerId)).ack(tick, stamp));
    }

    private record Input(String playerId, JsonNode value, long stamp) {}
}
