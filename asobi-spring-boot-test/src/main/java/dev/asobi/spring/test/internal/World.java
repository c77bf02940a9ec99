package dev.asobi.spring.test.internal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A running meadow: who is in it, and which zones each of them hears. */
public final class World implements Place {

    private static final long TICK_MILLIS = 50;

    /** A finished world still counts as its players' world for this long. */
    private static final long LINGER_MILLIS = 5000;

    final Mode mode;

    final @Nullable String creator;

    private final String id = UUID.randomUUID().toString();

    private final long startedAt = System.currentTimeMillis();

    private final Map<Coords, Zone> zones = new LinkedHashMap<>();

    private final Map<String, Member> members = new LinkedHashMap<>();

    private final List<Frame> events = new ArrayList<>();

    private final Backend backend;

    private final MeadowScript script;

    private final Timers.Timer ticker;

    private Timers.Timer ending = Timers.Timer.NONE;

    private long tick;

    private boolean running = true;

    World(Backend backend, Mode mode, @Nullable String creator) {
        this.backend = backend;
        this.mode = mode;
        this.creator = creator;
        this.script = new MeadowScript(backend.sessions(), this.events::add);
        for (Coords coords : Coords.grid()) {
            this.zones.put(
                    coords,
                    new Zone(coords, new ZoneFeed(coords, backend.settings().binaryWire(), backend.timers())));
        }
        this.ticker = backend.timers().every(TICK_MILLIS, this::tick);
    }

    @Override
    public String id() {
        return this.id;
    }

    @Override
    public boolean isRunning() {
        return this.running;
    }

    /** The entities in the zones that a player hears. Where a join has left a twin behind, the live one counts. */
    public Map<String, JsonNode> visibleTo(String playerId) {
        Member viewer = this.members.get(playerId);
        Map<String, JsonNode> visible = new LinkedHashMap<>();
        for (Zone zone : this.zones.values()) {
            if (viewer != null
                    && (zone.isHeardBy(viewer.session)
                            || viewer.zone.coords.ring().contains(zone.coords))) {
                zone.entities.forEach((id, entity) -> {
                    Member owner = this.members.get(id);
                    if (!visible.containsKey(id) || (owner != null && owner.zone == zone)) {
                        visible.put(id, entity.deepCopy());
                    }
                });
            }
        }
        return visible;
    }

    @Override
    public void finish(JsonNode result) {
        stop();
        broadcast(Frame.of("world.finished", Json.object("world_id", this.id).set("result", result)));
        this.ending = this.backend.timers().after(LINGER_MILLIS, this::crash);
    }

    @Override
    public void crash() {
        stop();
        this.members.clear();
        this.backend.worlds().remove(this);
    }

    @Override
    public void putOut(String playerId) {
        Member member = this.members.get(playerId);
        if (member != null && member.session != null) {
            forget(member.session);
        }
        leave(playerId);
    }

    boolean has(String playerId) {
        return this.members.containsKey(playerId);
    }

    boolean hasRoom() {
        return this.running && this.members.size() < this.mode.maxPlayers;
    }

    /** Joining again respawns the player, and leaves its old entity behind if that is in another zone. */
    void join(String playerId, @Nullable Session session) {
        if (!this.running) {
            throw ErrorCode.NOT_IN_MATCH.refusal();
        }
        Lobby.require(hasRoom(), "world_full");
        this.ending.cancel();
        ObjectNode entity = this.script.spawn();
        Member member = new Member(zone(Coords.at(position(entity, "x"), position(entity, "y"))));
        Member previous = this.members.put(playerId, member);
        if (previous != null) {
            previous.expiry.cancel();
        }
        member.zone.entities.put(playerId, entity);
        if (session != null) {
            attach(member, session);
        }
    }

    void resume(Session session) {
        Member member = this.members.get(session.playerId);
        if (member != null && this.running && this.mode.playerTtlMillis() > 0) {
            member.expiry.cancel();
            attach(member, session);
        }
    }

    void leave(String playerId) {
        Member member = this.running ? this.members.remove(playerId) : null;
        if (member == null) {
            return;
        }
        member.expiry.cancel();
        member.zone.entities.remove(playerId);
        member.zone.coords.ring().forEach(coords -> zone(coords).unsubscribe(playerId));
        endIfLeftEmpty();
    }

    void endIfLeftEmpty() {
        if (this.members.isEmpty()) {
            this.ending = this.backend
                    .timers()
                    .after(this.mode.emptyGraceMillis(), () -> finish(Json.object("status", "empty_grace_expired")));
        }
    }

    void dropped(Session session) {
        forget(session);
        Member member = this.members.get(session.playerId);
        if (member == null || member.session != session) {
            return;
        }
        member.session = null;
        if (this.mode.playerTtlMillis() > 0) {
            member.expiry = this.backend.timers().after(this.mode.playerTtlMillis(), () -> leave(session.playerId));
        } else {
            leave(session.playerId);
        }
    }

    void resync(String playerId, Coords coords) {
        Zone zone = this.zones.get(coords);
        if (zone != null && this.running) {
            zone.resync(playerId);
        }
    }

    ObjectNode listing() {
        return Json.object("world_id", this.id)
                .put("status", "running")
                .put("mode", this.mode.id())
                .put("player_count", this.members.size())
                .put("max_players", this.mode.maxPlayers)
                .put("grid_size", Coords.GRID_SIZE)
                .put("started_at", this.startedAt);
    }

    ObjectNode info() {
        return listing()
                .put("listed", true)
                .put("quick_play", true)
                .set("players", Json.tree(new TreeSet<>(this.members.keySet())));
    }

    private void attach(Member member, Session session) {
        member.session = session;
        session.world = this;
        session.zone = member.zone;
        member.zone.coords.ring().forEach(coords -> zone(coords).subscribe(session));
    }

    private void forget(Session session) {
        this.zones.values().forEach(zone -> zone.forget(session));
    }

    private void tick() {
        this.tick++;
        this.zones.values().forEach(zone -> zone.tick(this.tick, this.script));
        this.members.forEach(this::rehome);
        this.events.forEach(this::broadcast);
        this.events.clear();
    }

    private void rehome(String playerId, Member member) {
        Zone from = member.zone;
        ObjectNode entity = from.entities.get(playerId);
        if (entity == null || !entity.path("x").isNumber() || !entity.path("y").isNumber()) {
            return;
        }
        double x = position(entity, "x");
        double y = position(entity, "y");
        if (from.coords.keeps(x, y)) {
            return;
        }
        Limits limits = this.backend.limits();
        if (!limits.admits(Limits.Limit.PLAYER_CROSSING, playerId) || !limits.admits(Limits.Limit.SERVER_CROSSING)) {
            this.backend.ledger().refused("crossing_rate_limited");
            from.entities.put(
                    playerId, entity.deepCopy().put("x", from.coords.clampX(x)).put("y", from.coords.clampY(y)));
            return;
        }
        member.zone = zone(Coords.at(x, y));
        from.entities.remove(playerId);
        member.zone.entities.put(playerId, entity);
        if (member.session != null) {
            attach(member, member.session);
        }
        List<Coords> ring = member.zone.coords.ring();
        from.coords.ring().stream()
                .filter(coords -> !ring.contains(coords))
                .forEach(coords -> zone(coords).unsubscribe(playerId));
    }

    private void broadcast(Frame frame) {
        this.members.keySet().forEach(playerId -> this.backend.sessions().push(playerId, frame));
    }

    private void stop() {
        this.running = false;
        this.ticker.cancel();
        this.ending.cancel();
        this.members.values().forEach(member -> member.expiry.cancel());
    }

    private Zone zone(Coords coords) {
        return Objects.requireNonNull(this.zones.get(coords));
    }

    private static double position(JsonNode entity, String axis) {
        return Lua.toDouble(entity.path(axis));
    }

    private static final class Member {

        private Zone zone;

        private @Nullable Session session;

        private Timers.Timer expiry = Timers.Timer.NONE;

        Member(Zone zone) {
            this.zone = zone;
        }
    }
}
