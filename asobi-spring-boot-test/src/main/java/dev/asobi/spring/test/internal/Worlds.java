package dev.asobi.spring.test.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The live worlds, and the {@code world.*} frames. */
public final class Worlds {

    private static final int MAX_CREATED_PER_PLAYER = 5;

    private static final long MAX_STAMP = (1L << 53) - 1;

    private final Map<String, World> worlds = new LinkedHashMap<>();

    private final Backend backend;

    Worlds(Backend backend) {
        this.backend = backend;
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

    void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("world.list", this::list);
        commands.put("world.create", command -> enter(command, false));
        commands.put("world.find_or_create", command -> enter(command, true));
        commands.put("world.join", this::join);
        commands.put("world.leave", this::leave);
        commands.put("world.input", this::input);
        commands.put("world.resync", this::resync);
    }

    World create(Mode mode, @Nullable String creator) {
        World world = new World(this.backend, mode, creator);
        this.worlds.put(world.id(), world);
        world.endIfLeftEmpty();
        return world;
    }

    void resume(Session session) {
        World world = of(session.playerId);
        if (world != null) {
            world.resume(session);
        }
    }

    void dropped(Session session) {
        this.worlds.values().forEach(world -> world.dropped(session));
    }

    void remove(World world) {
        this.worlds.remove(world.id());
    }

    void clear() {
        List.copyOf(this.worlds.values()).forEach(World::crash);
    }

    private void list(Command command) {
        Stream<ObjectNode> listings =
                this.worlds.values().stream().filter(World::isRunning).map(World::listing);
        command.reply("world.list", Json.object("worlds", Lobby.filter(command, listings)));
    }

    private void enter(Command command, boolean find) {
        Mode mode = Mode.named(command.selector("mode"));
        Lobby.countJoin(this.backend.limits(), command);
        if (mode == null || !mode.isWorld()) {
            throw ErrorCode.failed((mode == null) ? "not_found" : "wrong_mode_type");
        }
        World world = this.worlds.values().stream()
                .filter(candidate -> find && candidate.mode == mode && candidate.hasRoom())
                .findFirst()
                .orElseGet(() -> createFor(command.playerId(), mode));
        seat(command, world);
    }

    private World createFor(String playerId, Mode mode) {
        long created = this.worlds.values().stream()
                .filter(world -> playerId.equals(world.creator))
                .count();
        Lobby.require(
                created < MAX_CREATED_PER_PLAYER || !this.backend.settings().limits(), "player_world_limit_reached");
        return create(mode, playerId);
    }

    private void join(Command command) {
        World world = get(command.selector("world_id"));
        if (world == null) {
            throw ErrorCode.WORLD_NOT_FOUND.refusal();
        }
        Lobby.countJoin(this.backend.limits(), command);
        Lobby.context(command);
        seat(command, world);
    }

    private void seat(Command command, World world) {
        World current = of(command.playerId());
        if (current != null && current != world) {
            throw ErrorCode.ALREADY_IN_WORLD.refusal();
        }
        world.join(command.playerId(), command.session());
        this.backend.ledger().count(Ledger.Event.JOIN);
        command.reply("world.joined", world.info());
    }

    private void leave(Command command) {
        World world = command.session().world;
        if (world != null) {
            world.leave(command.playerId());
        }
        command.reply("world.left", Json.success());
    }

    private void input(Command command) {
        Session session = command.session();
        if (session.zone != null && session.world != null && session.world.isRunning()) {
            JsonNode seq = command.frame().path("seq");
            session.zone.input(
                    session.playerId,
                    command.input(),
                    (seq.isLong() && seq.longValue() <= MAX_STAMP) ? seq.longValue() : -1);
        }
    }

    private void resync(Command command) {
        JsonNode zone = command.payload().path("zone");
        World world = command.session().world;
        if (world == null || zone.size() != 2 || !isIndex(zone.path(0)) || !isIndex(zone.path(1))) {
            return;
        }
        Limits limits = this.backend.limits();
        if (limits.admits(Limits.Limit.PLAYER_RESYNC, command.playerId())
                && limits.admits(Limits.Limit.SERVER_RESYNC)) {
            world.resync(
                    command.playerId(),
                    new Coords(zone.path(0).intValue(), zone.path(1).intValue()));
        } else {
            this.backend.ledger().refused("resync_rate_limited");
        }
    }

    private static boolean isIndex(JsonNode value) {
        return value.isIntegralNumber() && value.canConvertToInt();
    }
}
