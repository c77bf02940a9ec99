package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.GameApi;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Mailbox;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.game.Spatial;
import dev.asobi.spring.test.internal.game.Spawner;
import dev.asobi.spring.test.internal.game.ZoneScript;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** One square of a world: its entities, its copy of the script, the input waiting for it, and its subscribers. */
final class Zone {

    private static final int MAX_EFFECTS_QUEUED = 256;

    private static final int MAX_EFFECTS_SENT = 64;

    final Coords coords;

    /** An entity is replaced, never changed, so frames can share it. */
    final Map<String, ObjectNode> entities = new LinkedHashMap<>();

    /** The entities that neighbours can query, as of the last tick. */
    final Map<String, ObjectNode> border = new LinkedHashMap<>();

    /** When it last had a subscriber. */
    long activeAt;

    private final Map<String, Session> subscribers = new LinkedHashMap<>();

    private final Map<String, Long> acks = new LinkedHashMap<>();

    private final List<ZoneScript.Input> inputs = new ArrayList<>();

    private final List<ObjectNode> effects = new ArrayList<>();

    private final GameHost host;
    private final Zones zones;

    private final Mailbox mailbox;

    private final ZoneBroadcaster broadcaster;

    private final Spawner spawner;

    private final ZoneScript script;

    private int effectsSent;

    private boolean cold;

    private boolean closed;

    Zone(GameHost host, Zones zones, Coords coords, Saved saved) {
        this.host = host;
        this.zones = zones;
        this.coords = coords;
        this.activeAt = this.host.timers.now();
        this.mailbox = new Mailbox(() -> zones.close(this));
        this.broadcaster = new ZoneBroadcaster(coords, zones.binaryWire, host.timers);
        this.spawner = saved.spawner();
        this.script = new ZoneScript(new Script(host, zones.world.mode.script(), api()), this.entities, saved.state());
        this.mailbox.handle(() -> {});
    }

    void subscribe(Session session) {
        if (this.subscribers.put(session.playerId, session) != session) {
            session.tick(this.broadcaster.keyframe()::encoded);
            Frame terrain = this.zones.world.terrain(this.coords);
            if (terrain != null) {
                session.push(terrain);
            }
        }
    }

    void unsubscribe(String playerId) {
        Session session = this.subscribers.remove(playerId);
        ZoneFrame leaveFrame = (session != null) ? this.broadcaster.leaveFrame() : null;
        if (session != null && leaveFrame != null) {
            session.tick(leaveFrame::encoded);
        }
    }

    /** Stops sending to a session, without the frame that removes its entities. */
    void forget(Session session) {
        this.subscribers.remove(session.playerId, session);
    }

    boolean hasSubscribers() {
        return !this.subscribers.isEmpty();
    }

    boolean hasSubscriber(@Nullable Session session) {
        return session != null && this.subscribers.get(session.playerId) == session;
    }

    void resync(String playerId) {
        Session session = this.subscribers.get(playerId);
        if (session != null) {
            session.tick(this.broadcaster.keyframe()::encoded);
        }
    }

    void add(String id, ObjectNode entity) {
        this.entities.put(id, entity);
        this.cold = false;
    }

    /** Queues input for the next tick; a negative stamp means none. */
    void input(String playerId, JsonNode input, long stamp) {
        if (!this.closed) {
            this.inputs.add(new ZoneScript.Input(playerId, input, stamp));
            this.cold = false;
        }
    }

    /** An empty zone ticks rarely, which is why its last removal can come over a second late. */
    boolean isDue(long tick) {
        return !this.cold || tick % this.zones.rules.coldTickDivisor() == 0;
    }

    void tick(long tick) {
        this.mailbox.handle(() -> {
            this.script.reloadIfChanged(this.spawner);
            this.script.tick();
            if (!this.inputs.isEmpty()) {
                this.script
                        .apply(this.inputs)
                        .forEach((playerId, stamp) -> this.acks.merge(playerId, stamp, Math::max));
                this.inputs.clear();
            }
            this.effectsSent = 0;
            applyEffects();
            this.spawner.respawn(this.host.timers.now(), this.entities::put);
            this.acks.keySet().retainAll(this.subscribers.keySet());
            if (tick % this.zones.rules.broadcastInterval() == 0) {
                broadcast(tick);
            }
            this.zones.transferLeavingEntities(this);
            this.cold = this.entities.isEmpty() && !this.spawner.isWaiting() && !this.script.keepsHot();
        });
        if (hasSubscribers()) {
            this.activeAt = this.host.timers.now();
        }
    }

    void close() {
        this.closed = true;
        this.subscribers.clear();
    }

    /** What a persistent world keeps of a zone that it unloads, or {@code null} if the state cannot be stored. */
    @Nullable
    Saved save() {
        List<Saved> saved = new ArrayList<>();
        this.mailbox.handle(() -> saved.add(new Saved(this.script.savedState(), this.spawner)));
        return saved.isEmpty() ? null : saved.get(0);
    }

    private void applyEffects() {
        ArrayNode live = Json.object().arrayNode();
        this.effects.stream()
                .filter((effect) ->
                        this.entities.containsKey(effect.path("entity_id").asString()))
                .forEach(live::add);
        this.effects.clear();
        if (!live.isEmpty()) {
            this.script.affect(live);
        }
    }

    private void broadcast(long tick) {
        ZoneFrame frame = this.broadcaster.advance(tick, this.entities);
        if (frame != null) {
            this.subscribers.values().forEach((session) -> session.tick(frame::encoded));
        }
        this.acks.forEach((playerId, stamp) -> {
            Session session = this.subscribers.get(playerId);
            if (session != null) {
                session.ack(tick, stamp);
            }
        });
    }

    private GameApi api() {
        GameApi api = this.zones.world.newApi();
        api.add("zone.spawn", "snnt?", this::spawn);
        api.add("zone.apply", "st", this::sendEffect);
        api.action("zone.despawn", "s", (call) -> this.mailbox.post(() -> despawn(call.text(0))));
        new Spatial(this.host.ids).addTo(api, () -> {
            ObjectNode near = Json.object();
            this.zones.neighbours(this.coords).forEach((neighbour) -> near.setAll(neighbour.border));
            return near;
        });
        return api;
    }

    private JsonNode spawn(GameApi.Call call) {
        boolean known = this.spawner.knows(call.text(0));
        if (known) {
            Spawner.Origin origin = new Spawner.Origin(call.text(0), call.get(1), call.get(2));
            this.mailbox.post(() -> {
                String id = this.host.ids.next();
                add(id, this.spawner.spawn(id, origin, call.get(3)));
            });
        }
        return BooleanNode.valueOf(known);
    }

    private void despawn(String id) {
        this.spawner.despawned(id, this.host.timers.now());
        this.entities.remove(id);
    }

    private JsonNode sendEffect(GameApi.Call call) {
        Zone owner = this.zones.neighbours(this.coords).stream()
                .filter((neighbour) -> neighbour.border.containsKey(call.text(0)))
                .findFirst()
                .orElse(null);
        if (++this.effectsSent > MAX_EFFECTS_SENT || owner == null) {
            return BooleanNode.FALSE;
        }
        this.zones.afterTick(() -> {
            if (owner.effects.size() < MAX_EFFECTS_QUEUED) {
                owner.effects.add(Json.object("entity_id", call.text(0)).set("event", call.get(1)));
                owner.cold = false;
            }
        });
        return BooleanNode.TRUE;
    }

    /** What a zone starts from. */
    record Saved(JsonNode state, Spawner spawner) {}
}
