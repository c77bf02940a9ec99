package dev.asobi.spring.test.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A running match. Its state goes to every socket of a seated player, but only a socket that joined can play. */
public final class Match implements Place {

    private static final long LINGER_MILLIS = 5000;

    final Mode mode;

    private final String id = UUID.randomUUID().toString();

    /** Each player, with the session whose loss frees the seat. */
    private final Map<String, @Nullable Session> seats = new TreeMap<>();

    /** Newest first: the real server applies a tick's inputs in reverse. */
    private final Deque<Runnable> inputs = new ArrayDeque<>();

    private final Backend backend;

    private final MatchScript script;

    private Timers.Timer timer;

    private boolean running = true;

    Match(Backend backend, Mode mode) {
        this.backend = backend;
        this.mode = mode;
        Duration duration = backend.settings().matchDuration();
        this.script = switch (mode) {
            case DEMO -> new FieldScript(800, 600, Objects.requireNonNullElse(duration, Duration.ofSeconds(60)));
            case PARTY -> new FieldScript(1200, 900, Objects.requireNonNullElse(duration, Duration.ofSeconds(90)));
            default -> new ArenaScript(backend.sessions(), this::broadcast);
        };
        this.timer = backend.timers().after(60_000, this::crash);
    }

    @Override
    public String id() {
        return this.id;
    }

    @Override
    public void finish(JsonNode result) {
        stop();
        broadcast(Frame.of("match.finished", Json.object("match_id", this.id).set("result", result)));
        this.timer = this.backend.timers().after(LINGER_MILLIS, this::crash);
    }

    @Override
    public void crash() {
        stop();
        this.backend.matches().remove(this);
    }

    @Override
    public void putOut(String playerId) {
        if (!has(playerId)) {
            return;
        }
        this.seats.remove(playerId);
        this.script.leave(playerId);
        this.backend.sessions().of(playerId).stream()
                .filter(session -> session.match == this)
                .forEach(session -> session.match = null);
        if (this.seats.isEmpty()) {
            crash();
        }
    }

    @Override
    public boolean isRunning() {
        return this.running;
    }

    boolean has(String playerId) {
        return this.running && this.seats.containsKey(playerId);
    }

    int size() {
        return this.seats.size();
    }

    void join(String playerId, JsonNode context) {
        if (!this.running) {
            throw ErrorCode.NOT_IN_MATCH.refusal();
        }
        if (size() >= this.mode.maxPlayers) {
            throw ErrorCode.MATCH_FULL.refusal();
        }
        this.script.join(playerId, context);
        if (this.seats.isEmpty()) {
            this.timer.cancel();
            this.timer = this.backend.timers().every(MatchScript.TICK_MILLIS, this::tick);
        }
        this.seats.put(playerId, this.backend.sessions().newest(playerId));
        this.backend.sessions().of(playerId).forEach(session -> session.match = this);
    }

    void dropped(Session session) {
        if (this.seats.get(session.playerId) == session) {
            putOut(session.playerId);
        }
    }

    void input(String playerId, JsonNode input) {
        if (has(playerId)) {
            this.inputs.addFirst(() -> this.script.input(playerId, input));
        }
    }

    ObjectNode listing() {
        return Json.object("match_id", this.id)
                .put("status", this.seats.isEmpty() ? "waiting" : "running")
                .put("mode", this.mode.id())
                .put("player_count", size())
                .put("max_players", this.mode.maxPlayers)
                .put("joinable", true);
    }

    ObjectNode info() {
        return listing().put("listed", this.mode.isPublic()).set("players", Json.tree(this.seats.keySet()));
    }

    private void tick() {
        this.inputs.forEach(Runnable::run);
        this.inputs.clear();
        JsonNode result = this.script.tick();
        if (result != null) {
            finish(result);
        } else {
            broadcast(Frame.of("match.state", this.script.state()));
        }
    }

    private void broadcast(Frame frame) {
        this.seats.keySet().forEach(playerId -> this.backend.sessions().push(playerId, frame));
    }

    private void stop() {
        this.running = false;
        this.timer.cancel();
    }
}
