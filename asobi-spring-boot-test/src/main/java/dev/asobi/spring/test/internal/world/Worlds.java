package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.ZoneScript;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits.Limit;
import dev.asobi.spring.test.internal.net.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The live worlds, and the {@code world.*} frames. */
public final class Worlds extends Lobby<World> {

    private static final int MAX_CREATED_PER_PLAYER = 5;

    private static final int MAX_RESTARTS = 5;

    private static final long RESTART_WINDOW_MILLIS = 60_000;

    /** The worlds whose zones tick, which those of a finished one do long after it has gone. */
    private final List<World> ticking = new ArrayList<>();

    /** Where each socket's input goes. As on the real server, leaving a world does not clear this. */
    private final Map<Session, Route> routes = new HashMap<>();

    /** Stands in for the terrain providers, which are Erlang modules: the chunks that a test supplied, by mode and zone. */
    public final Map<String, Map<Coords, byte[]>> terrain = new HashMap<>();

    final boolean binaryWire;

    public Worlds(GameHost host, ActivityLog activity, boolean binaryWire) {
        super("world", host, activity);
        this.binaryWire = binaryWire;
    }

    public byte @Nullable [] chunk(String mode, Coords zone) {
        return this.terrain.getOrDefault(mode, Map.of()).get(zone);
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("world.list", (command) -> list(command, "worlds"));
        commands.put("world.create", command -> enter(command, false));
        commands.put("world.find_or_create", command -> enter(command, true));
        commands.put("world.join", (command) -> join(command, ErrorCode.WORLD_NOT_FOUND));
        commands.put("world.leave", this::leave);
        commands.put("world.input", this::input);
        commands.put("world.resync", this::resync);
    }

    /** Returns {@code null} if the script cannot start it. */
    public @Nullable World create(Mode mode, String id, World.Origin origin) {
        World world = start(() -> new World(this.host, this, mode, id, origin));
        if (world != null) {
            this.ticking.add(world);
        }
        return world;
    }

    /** A crashed world comes back empty and under the same id, unless it is matchmade or has crashed too often. */
    void restart(World world) {
        long now = this.host.timers.now();
        List<Long> crashes = Stream.concat(world.origin.crashes().stream(), Stream.of(now))
                .filter((time) -> now - time <= RESTART_WINDOW_MILLIS)
                .toList();
        if (crashes.size() <= MAX_RESTARTS) {
            boolean matchmade = world.origin.matchmade();
            create(world.mode, matchmade ? this.host.ids.next() : world.id, new World.Origin(null, matchmade, crashes));
        }
    }

    public void resume(Session session) {
        World world = of(session.playerId);
        if (world != null) {
            world.resume(session);
        }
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

    public void dropped(Session session) {
        this.routes.remove(session);
        List.copyOf(this.ticking).forEach((world) -> world.dropped(session));
    }

    void stopped(World world) {
        this.ticking.remove(world);
    }

    public void clear() {
        List.copyOf(this.ticking).forEach(World::discard);
    }

    private void enter(Command command, boolean find) {
        String name = command.selector("mode");
        countJoin(command);
        Mode mode = mode(name, find);
        World world = this.places.values().stream()
                .filter((candidate) -> find && candidate.mode.name().equals(name) && candidate.hasRoom())
                .findFirst()
                .orElseGet(() -> createFor(command.playerId(), mode));
        seat(command, world, Json.object());
    }

    private World createFor(String playerId, Mode mode) {
        long created = this.places.values().stream()
                .filter((world) -> playerId.equals(world.origin.creator()))
                .count();
        requireCapacity();
        ErrorCode.require(
                created < MAX_CREATED_PER_PLAYER || !this.host.limits.areEnforced(), "player_world_limit_reached");
        return ErrorCode.SCRIPT_FAILED.throwIfNull(
                create(mode, this.host.ids.next(), new World.Origin(playerId, false, List.of())));
    }

    @Override
    protected void seat(Command command, World world, JsonNode context) {
        World current = of(command.playerId());
        ErrorCode.ALREADY_IN_WORLD.throwIf(current != null && current != world);
        super.seat(command, world, context);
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

        if (this.host.limits.admits(
                Limit.PLAYER_RESYNC, command.playerId(), Limit.SERVER_RESYNC, "resync_rate_limited")) {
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
