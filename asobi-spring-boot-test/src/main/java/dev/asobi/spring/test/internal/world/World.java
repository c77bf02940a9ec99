package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Callback;
import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.GameApi;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.Phases;
import dev.asobi.spring.test.internal.game.Place;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.game.WorldRules;
import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A world: who is in it, which zones each of them hears, and its life from the script's {@code init} to its end. */
public final class World extends Place {

    /** A finished world still counts as its players' world for this long. */
    private static final long LINGER_MILLIS = 5000;

    final Origin origin;

    private final long startedAt;

    private final Map<String, Member> members = new TreeMap<>();

    private final Worlds worlds;

    private final WorldRules rules;

    final Script script;

    private final boolean hasTerrain;

    /** As on the real server, a world keeps a chunk as it first loaded it. */
    private final Map<Coords, Frame> chunks = new HashMap<>();

    private final Phases phases;

    private final Zones zones;

    private final Timers.Timer ticker;

    private final Timers.Timer sweeper;

    private Timers.Timer ending = Timers.Timer.NONE;

    private long tick;

    private boolean removed;

    /** @throws dev.asobi.spring.test.internal.game.ScriptCrash if the script cannot start it */
    World(GameHost host, Worlds worlds, Mode mode, String id, Origin origin) {
        super(host, mode, id, mode.listed() || origin.matchmade());
        this.worlds = worlds;
        this.origin = origin;
        WorldRules declared = Objects.requireNonNull(mode.world());
        this.rules = origin.matchmade() ? declared.matchmade() : declared;
        this.startedAt = host.timers.epochMillis();
        this.script = new Script(host, mode.script(), newApi());
        this.script.init();
        this.hasTerrain = this.script
                .askFreshCopy(Callback.TERRAIN_PROVIDER, Json.object())
                .path("module")
                .isString();
        if (!this.hasTerrain && worlds.terrain.containsKey(mode.name())) {
            this.script.report(
                    Callback.TERRAIN_PROVIDER, "it names no module, so the terrain that the test supplied is not sent");
        }
        this.phases = new Phases(this.script.askFreshCopy(Callback.PHASES, Script.UNREADABLE_CONFIG), this.script);
        this.zones = new Zones(host, this, this.rules, worlds.binaryWire);
        this.zones.start();
        this.mailbox.handle(() -> {});
        this.ticker = this.host.timers.every(this.rules.tickRate(), this::tick);
        this.sweeper = this.host.timers.every(Zones.SWEEP_MILLIS, this.zones::sweep);
    }

    /** The entities in the zones that a player hears. Where a join has left a stale copy of a player in another zone, the live one counts. */
    public Map<String, JsonNode> visibleTo(String playerId) {
        Member viewer = this.members.get(playerId);
        Map<String, JsonNode> visible = new LinkedHashMap<>();
        for (Zone zone : this.zones.all()) {
            if (viewer != null && (zone.hasSubscriber(viewer.session) || viewer.view.contains(zone.coords))) {
                zone.entities.forEach((id, entity) -> {
                    Member owner = this.members.get(id);
                    if (!visible.containsKey(id) || (owner != null && owner.coords.equals(zone.coords))) {
                        visible.put(id, entity.deepCopy());
                    }
                });
            }
        }
        return visible;
    }

    /** Its zones go on ticking to the sockets that were in it, as on the real server. */
    @Override
    public void finish(JsonNode result) {
        this.running = false;
        this.ending.cancel();
        broadcast("world.finished", Json.object("world_id", this.id).set("result", result));
        this.ending = this.host.timers.after(LINGER_MILLIS, this::remove);
    }

    @Override
    public void crash() {
        discard();
        this.worlds.restart(this);
    }

    /** Ends the world for good, and tells nobody. */
    public void discard() {
        remove();
        stopZones();
    }

    @Override
    public void putOut(String playerId) {
        Member member = this.members.get(playerId);
        if (member != null && member.session != null) {
            forget(member.session);
        }
        leave(playerId);
    }

    @Override
    public boolean has(String playerId) {
        return this.members.containsKey(playerId);
    }

    boolean hasRoom() {
        return this.running && this.members.size() < this.mode.maxPlayers();
    }

    void resume(Session session) {
        Member member = this.members.get(session.playerId);
        if (member != null && this.running && this.rules.playerTtl() > 0) {
            member.session = session;
            member.ttlLeft = 0;
            subscribe(session.playerId, member.view);
            route(session.playerId, this.zones.get(member.coords));
        }
    }

    public void leave(String playerId) {
        if (!this.running || !has(playerId)) {
            return;
        }
        this.mailbox.handle(() -> {
            this.script.update(Callback.LEAVE, playerId, this.script.state);
            evict(playerId);
            if (!this.members.isEmpty() || this.rules.persistent()) {
                return;
            }
            if (this.rules.emptyGrace() == 0) {
                finish(Json.object("status", "empty"));
            } else {
                this.ending = this.host.timers.after(
                        this.rules.emptyGrace(), () -> finish(Json.object("status", "empty_grace_expired")));
            }
        });
    }

    public void dropped(Session session) {
        forget(session);
        Member member = this.members.get(session.playerId);
        if (member != null && member.session == session) {
            member.session = null;
            member.ttlLeft = this.rules.playerTtl();
            if (member.ttlLeft == 0) {
                leave(session.playerId);
            }
        }
    }

    void resync(String playerId, Coords coords) {
        Zone zone = this.zones.get(coords);
        if (zone != null && this.running) {
            zone.resync(playerId);
        }
    }

    /** Follows a player whose entity has left its zone. */
    void move(String playerId, ObjectNode entity) {
        Member member = this.running ? this.members.get(playerId) : null;
        Zone to = (member != null) ? this.zones.load(this.rules.grid().zoneOf(entity)) : null;
        if (member == null || to == null) {
            return;
        }
        to.add(playerId, entity);
        if (to.coords.equals(member.coords)) {
            return;
        }
        Coords from = member.coords;
        List<Coords> before = member.view;
        member.coords = to.coords;
        member.view = this.rules.grid().view(to.coords);
        route(playerId, to);
        subscribe(
                playerId,
                member.view.stream()
                        .filter((zone) -> !before.contains(zone) || zone.equals(to.coords))
                        .toList());
        removeFromZones(
                playerId,
                from,
                before.stream().filter((zone) -> !member.view.contains(zone)).toList());
    }

    /** Those who are near a zone hear it from when it is loaded. */
    void loaded(Zone zone) {
        this.members.forEach((playerId, member) -> {
            if (this.running && member.view.contains(zone.coords)) {
                subscribe(playerId, List.of(zone.coords));
            }
        });
    }

    GameApi newApi() {
        return this.host.newApi((event, payload) -> this.mailbox.post(() -> broadcast("world." + event, payload)));
    }

    /** Returns the {@code world.terrain} of a zone, if the script names a provider and that has a chunk for it. */
    @Nullable
    Frame terrain(Coords zone) {
        byte[] chunk = this.hasTerrain ? this.worlds.chunk(this.mode.name(), zone) : null;
        if (chunk == null) {
            return null;
        }
        return this.chunks.computeIfAbsent(zone, (key) -> {
            ObjectNode payload = Json.object("coords", List.of(zone.x(), zone.y()));
            return Frame.of(
                    "world.terrain", payload.put("data", Base64.getEncoder().encodeToString(chunk)));
        });
    }

    @Override
    public ObjectNode describe(boolean inFull) {
        ObjectNode info = Json.object("world_id", this.id)
                .put("status", "running")
                .put("mode", this.mode.name())
                .put("player_count", this.members.size())
                .put("max_players", this.mode.maxPlayers())
                .put("grid_size", this.rules.grid().size())
                .put("started_at", this.startedAt);
        this.phases.addTo(info, inFull);
        return inFull
                ? info.put("listed", this.listed)
                        .put("quick_play", this.mode.quickPlay() || this.origin.matchmade())
                        .set("players", Json.tree(this.members.keySet()))
                : info;
    }

    /**
     * A world's script cannot refuse: whatever {@code join} returns becomes its state. Joining again respawns the player,
     * and leaves its old entity behind if that is in another zone.
     */
    @Override
    protected void admit(String playerId, JsonNode context) {
        ErrorCode.require(hasRoom(), "world_full");
        ErrorCode.SCRIPT_FAILED.throwIf(!this.script.update(Callback.JOIN, playerId, this.script.state, context));
        JsonNode position = this.script.ask(Callback.SPAWN_POSITION, playerId, this.script.state);
        ObjectNode entity = Json.object("type", "player");
        for (String axis : List.of("x", "y")) {
            entity.set(axis, position.path(axis).isNumber() ? position.path(axis) : entity.numberNode(0.0));
        }
        Zone zone = this.zones.load(this.rules.grid().zoneOf(entity));
        if (zone == null) {
            throw ErrorCode.failed("zone_unavailable");
        }
        Member member = new Member(zone.coords, this.rules.grid().view(zone.coords));
        member.session = this.host.sessions.newest(playerId);
        this.members.put(playerId, member);
        this.ending.cancel();
        zone.add(playerId, entity);
        route(playerId, zone);
        subscribe(playerId, member.view);
        this.phases.joined(this.members.size());
    }

    /** Every socket of the player now sends its input here. */
    private void route(String playerId, @Nullable Zone zone) {
        this.host.sessions.of(playerId).forEach((session) -> this.worlds.route(session, this, zone));
    }

    /** Only the player's newest socket hears. */
    private void subscribe(String playerId, List<Coords> coords) {
        Session session = this.host.sessions.newest(playerId);
        if (session != null) {
            this.zones.among(coords).forEach((zone) -> zone.subscribe(session));
        }
    }

    private void evict(String playerId) {
        Member member = Objects.requireNonNull(this.members.remove(playerId));
        removeFromZones(playerId, member.coords, member.view);
    }

    private void removeFromZones(String playerId, Coords from, List<Coords> outOfView) {
        Zone zone = this.zones.get(from);
        if (zone != null) {
            zone.entities.remove(playerId);
        }
        this.zones.among(outOfView).forEach((other) -> other.unsubscribe(playerId));
        if (this.members.values().stream().noneMatch((member) -> member.view.contains(from))) {
            this.zones.release(from);
        }
    }

    private void forget(Session session) {
        this.zones.all().forEach((zone) -> zone.forget(session));
    }

    /** The zones of a finished world go on ticking, to whoever was listening. */
    private void tick() {
        if (this.removed && this.zones.all().stream().noneMatch(Zone::hasSubscribers)) {
            stopZones();
            return;
        }
        this.tick++;
        this.mailbox.handle(() -> this.zones.tick(this.tick));
        if (this.running) {
            this.mailbox.handle(this::postTick);
        }
    }

    private void postTick() {
        this.script.reloadIfChanged();
        Object before = this.script.state;
        if (this.script.update(Callback.POST_TICK, this.tick, before)) {
            JsonNode result = this.script.result(Callback.POST_TICK);
            if (result != null) {
                finish(result);
                return;
            }
            if (Lua.isTrue(this.script.field("_vote"))) {
                this.script.report(
                        Callback.POST_TICK, "Asobi 0.97 cannot start a vote from a world's _vote, and undoes the tick");
                this.script.revertTo(before);
                return;
            }
        }
        expireDropped();
        tickPhases();
    }

    /** The script is not told, and a world that this empties never finishes. */
    private void expireDropped() {
        List<String> expired = new ArrayList<>();
        this.members.forEach((playerId, member) -> {
            if (member.ttlLeft > 0 && (member.ttlLeft -= this.rules.tickRate()) <= 0) {
                expired.add(playerId);
            }
        });
        expired.forEach(this::evict);
    }

    private void tickPhases() {
        boolean changed = this.phases.tick(this.rules.tickRate());
        ObjectNode info = this.phases.info();
        if (info != null && changed) {
            broadcast("world.phase_changed", info.deepCopy().put("world_id", this.id));
        }
        // The real server means to repeat the phase every three seconds, and does so on each tick of every third.
        if (info != null && this.host.timers.epochMillis() / 1000 % 3 == 0) {
            broadcast("world.phase_changed", info);
        }
        if (this.phases.isComplete()) {
            finish(Json.object("status", "phases_complete"));
        }
    }

    private void broadcast(String type, JsonNode payload) {
        Frame frame = Frame.of(type, payload);
        this.members.keySet().forEach((playerId) -> this.host.sessions.push(playerId, frame));
    }

    private void remove() {
        this.running = false;
        this.removed = true;
        this.ending.cancel();
        this.members.clear();
        this.worlds.remove(this);
    }

    private void stopZones() {
        this.ticker.cancel();
        this.sweeper.cancel();
        this.zones.all().forEach(Zone::close);
        this.worlds.stopped(this);
    }

    /**
     * How a world came to be.
     *
     * @param creator the player whose limit it counts against
     * @param crashes when it crashed lately, under this id or another
     */
    public record Origin(@Nullable String creator, boolean matchmade, List<Long> crashes) {}

    private static final class Member {

        private Coords coords;

        private List<Coords> view;

        /** The session whose loss counts as the player's. */
        private @Nullable Session session;

        /** Positive while the player is dropped, and counted down by ticks. */
        private long ttlLeft;

        Member(Coords coords, List<Coords> view) {
            this.coords = coords;
            this.view = view;
        }
    }
}
