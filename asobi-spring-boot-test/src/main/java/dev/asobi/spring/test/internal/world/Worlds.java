package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.CommonApi;
import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import dev.asobi.spring.test.internal.game.Scripts;
import dev.asobi.spring.test.internal.game.WorldRules;
import dev.asobi.spring.test.internal.game.ZoneScript;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Limits.Limit;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The live worlds, and the {@code world.*} frames. */
public final class Worlds {

    private static final int MAX_CREATED_PER_PLAYER = 5;

    private static final int MAX_RESTARTS = 5;

    private static final long RESTART_WINDOW_MILLIS = 60_000;

    private final Map<String, World> worlds = new LinkedHashMap<>();

    /** The worlds whose zones tick, which those of a finished one do long after it has gone. */
    private final List<World> ticking = new ArrayList<>();

    /** Where each socket's input goes. As on the real server, leaving a world does not clear this. */
    private final Map<Session, Route> routes = new HashMap<>();

    private final Terrain terrain = new Terrain();

    private final Lobby lobby;
    private final Timers timers;
    private final Sessions sessions;
    private final Scripts scripts;
    private final CommonApi commonApi;
    private final Ids ids;
    private final RandomGenerator random;
    private final Limits limits;

    private final boolean binaryWire;

    public Worlds(
            Lobby lobby,
            Timers timers,
            Sessions sessions,
            Scripts scripts,
            CommonApi commonApi,
            Ids ids,
            RandomGenerator random,
            Limits limits,
            boolean binaryWire) {
        this.lobby = lobby;
        this.timers = timers;
        this.sessions = sessions;
        this.scripts = scripts;
        this.commonApi = commonApi;
        this.ids = ids;
        this.random = random;
        this.limits = limits;

        this.binaryWire = binaryWire;
    }

    public Terrain terrain() {
        return this.terrain;
    }

    public @Nullable World get(String id) {
        return this.worlds.get(id);
    }

    /** The player's world, which may have just finished. */
    public @Nullable World of(String playerId) {
        return this.worlds.values().stream()
                .filter(world -> world.has(playerId))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("world.list", this::list);
        commands.put("world.create", command -> enter(command, false));
        commands.put("world.find_or_create", command -> enter(command, true));
        commands.put("world.join", this::join);
        commands.put("world.leave", this::leave);
        commands.put("world.input", this::input);
        commands.put("world.resync", this::resync);
    }

    /** Returns {@code null} if the script cannot start it. */
    @Nullable
    public World create(Mode mode, String id, World.Origin origin) {
        try {
            World world = new World(this, this.timers, this.sessions, this.scripts, this.commonApi, mode, id, origin);
            this.worlds.put(id, world);
            this.ticking.add(world);
            return world;
        } catch (ScriptCrash crash) {
            return null;
        }
    }

    /** A crashed world comes back empty and under the same id, unless it is matchmade or has crashed too often. */
    void restart(World world) {
        long now = this.timers.now();
        List<Long> crashes = Stream.concat(world.origin.crashes().stream(), Stream.of(now))
                .filter((time) -> now - time <= RESTART_WINDOW_MILLIS)
                .toList();
        if (crashes.size() <= MAX_RESTARTS) {
            boolean matchmade = world.origin.matchmade();
            create(world.mode, matchmade ? this.ids.next() : world.id(), new World.Origin(null, matchmade, crashes));
        }
    }

    public void resume(Session session) {
        World world = of(session.playerId);
        if (world != null) {
            world.resume(session);
        }
    }

    Zones newZones(World world, WorldRules rules) {
        return new Zones(this.timers, this.ids, this.random, this.limits, this.binaryWire, world, rules);
    }

    void route(Session session, World world, @Nullable Zone zone) {
        this.routes.put(session, new Route(world, zone));
    }

    /** Returns the world that a socket last joined, even if it has left. */
    public @Nullable World lastJoinedBy(Session session) {
        Route route = this.routes.get(session);
        return (route != null) ? route.world() : null;
    }

    /** Hands unstamped input to a socket's zone, and says whether it has one. */
    public boolean forwardInput(Session session, JsonNode input) {
        Zone zone = zoneOf(session);
        if (zone != null) {
            zone.input(session.playerId, input, -1);
        }
        return zone != null;
    }

    private @Nullable Zone zoneOf(Session session) {
        Route route = this.routes.get(session);
        return (route != null) ? route.zone() : null;
    }

    public boolean isMember(String worldId, String playerId) {
        World world = get(worldId);
        return world != null && world.has(playerId);
    }

    public void dropped(Session session) {
        this.routes.remove(session);
        List.copyOf(this.ticking).forEach((world) -> world.dropped(session));
    }

    public void remove(World world) {
        this.worlds.remove(world.id(), world);
    }

    void stopped(World world) {
        this.ticking.remove(world);
    }

    public void clear() {
        Stream.concat(this.worlds.values().stream(), this.ticking.stream())
                .toList()
                .forEach(World::discard);
    }

    private void list(Command command) {
        Stream<ObjectNode> listings = this.worlds.values().stream()
                .filter((world) -> world.isRunning() && world.mode.listed())
                .map(World::listing);
        command.reply("world.list", Json.object("worlds", Lobby.filter(command, listings)));
    }

    private void enter(Command command, boolean find) {
        String name = command.selector("mode");
        this.lobby.countJoin(command);
        Mode mode = this.lobby.mode(name, true, find);
        World world = this.worlds.values().stream()
                .filter((candidate) -> find && candidate.mode.name().equals(name) && candidate.hasRoom())
                .findFirst()
                .orElseGet(() -> createFor(command.playerId(), mode));
        seat(command, world, Json.object());
    }

    private World createFor(String playerId, Mode mode) {
        long created = this.worlds.values().stream()
                .filter((world) -> playerId.equals(world.origin.creator()))
                .count();
        this.lobby.requireBelow(this.worlds.size(), Lobby.MAX_PLACES, "world_capacity_reached");
        this.lobby.requireBelow(created, MAX_CREATED_PER_PLAYER, "player_world_limit_reached");
        return Lobby.started(create(mode, this.ids.next(), new World.Origin(playerId, false, List.of())));
    }

    private void join(Command command) {
        World world = get(command.selector("world_id"));
        if (world == null) {
            throw ErrorCode.WORLD_NOT_FOUND.refusal();
        }
        this.lobby.countJoin(command);
        seat(command, world, Lobby.context(command));
    }

    private void seat(Command command, World world, JsonNode context) {
        World current = of(command.playerId());
        if (current != null && current != world) {
            throw ErrorCode.ALREADY_IN_WORLD.refusal();
        }
        this.lobby.seat(command, world, context);
        command.reply("world.joined", world.info());
    }

    private void leave(Command command) {
        World world = lastJoinedBy(command.session());
        if (world != null) {
            world.leave(command.playerId());
        }
        command.reply("world.left", Json.success());
    }

    private void input(Command command) {
        Session session = command.session();
        Zone zone = zoneOf(session);
        if (zone != null) {
            JsonNode seq = command.frame().path("seq");
            zone.input(
                    session.playerId,
                    command.input(),
                    (seq.isLong() && seq.longValue() <= ZoneScript.MAX_STAMP) ? seq.longValue() : -1);
        }
    }

    private void resync(Command command) {
        JsonNode zone = command.payload().path("zone");
        World world = lastJoinedBy(command.session());
        if (world == null || zone.size() != 2 || !isIndex(zone.path(0)) || !isIndex(zone.path(1))) {
            return;
        }

        if (this.limits.admits(Limit.PLAYER_RESYNC, command.playerId(), Limit.SERVER_RESYNC, "resync_rate_limited")) {
            world.resync(
                    command.playerId(),
                    new Coords(zone.path(0).intValue(), zone.path(1).intValue()));
        }
    }

    private static boolean isIndex(JsonNode value) {
        return value.isIntegralNumber() && value.canConvertToInt();
    }

    private record Route(World world, @Nullable Zone zone) {}
}
