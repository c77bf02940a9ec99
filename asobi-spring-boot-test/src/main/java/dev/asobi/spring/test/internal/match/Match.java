package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.Callback;
import dev.asobi.spring.test.internal.game.GameApi;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.Phases;
import dev.asobi.spring.test.internal.game.Place;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A match. Its state goes to every socket of a seated player, but only a socket that joined can play. */
public final class Match extends Place {

    /** A mode's {@code tick_rate} does not reach a match. */
    private static final long TICK_MILLIS = 100;

    private static final long WAIT_MILLIS = 60_000;

    private static final long LINGER_MILLIS = 5000;

    final MatchBots bots;

    /** Each player, with the session whose loss frees the seat. */
    private final Map<String, @Nullable Session> seats = new TreeMap<>();

    /** Newest first: the real server applies a tick's inputs in reverse. */
    private final Deque<Runnable> inputs = new ArrayDeque<>();

    private final Matches matches;

    private final Votes votes;

    private final Script script;

    private final Phases phases;

    private Timers.Timer timer;

    private boolean started;

    private boolean joinable = true;

    /** @throws dev.asobi.spring.test.internal.game.ScriptCrash if the script cannot start it */
    Match(GameHost host, Matches matches, Mode mode) {
        super(host, mode, host.ids.next(), mode.listed());
        this.matches = matches;
        this.bots = new MatchBots(host, this);
        this.votes = new Votes(host, this);
        GameApi api = host.newApi(this::post);
        api.action(
                "match.set_joinable",
                "b",
                (call) -> this.mailbox.post(() -> this.joinable = call.get(0).booleanValue()));
        this.bots.addTo(api);
        this.script = new Script(host, mode.script(), api);
        this.script.init();
        // The real server looks for no phases in a match with shared state.
        JsonNode declared = mode.sharedState()
                ? MissingNode.getInstance()
                : this.script.askFreshCopy(Callback.PHASES, Script.UNREADABLE_CONFIG);
        this.phases = new Phases(declared, this.script);
        this.timer = host.timers.after(WAIT_MILLIS, this::discard);
        this.mailbox.handle(() -> {});
    }

    @Override
    public void finish(JsonNode result) {
        stop();
        broadcast("match.finished", Json.object("match_id", this.id).set("result", result));
        this.timer = this.host.timers.after(LINGER_MILLIS, this::discard);
    }

    /** Its players hear nothing, and an empty match with a new id takes its place. */
    @Override
    public void crash() {
        discard();
        this.matches.create(this.mode);
    }

    /** Ends the match for good, and tells nobody. */
    void discard() {
        stop();
        this.seats.clear();
        this.matches.remove(this);
    }

    @Override
    public void putOut(String playerId) {
        if (!has(playerId)) {
            return;
        }
        this.mailbox.handle(() -> {
            this.seats.remove(playerId);
            this.host.sessions.of(playerId).forEach((session) -> this.matches.routes.remove(session, this));
            this.script.update(Callback.LEAVE, playerId, this.script.state);
            if (this.seats.isEmpty()) {
                discard();
            }
        });
    }

    @Override
    public boolean has(String playerId) {
        return this.running && this.seats.containsKey(playerId);
    }

    List<String> players() {
        return List.copyOf(this.seats.keySet());
    }

    int size() {
        return this.seats.size();
    }

    boolean isOpen() {
        return this.running && this.joinable && size() < this.mode.maxPlayers();
    }

    void dropped(Session session) {
        if (this.seats.get(session.playerId) == session) {
            putOut(session.playerId);
        }
    }

    /** A match that waits for players discards input. */
    void input(String playerId, JsonNode input) {
        if (this.running && this.started) {
            this.inputs.addFirst(() -> this.script.update(Callback.HANDLE_INPUT, playerId, input, this.script.state));
        }
    }

    /** Casts a vote, or a veto if there is no choice. */
    void vote(String playerId, JsonNode voteId, @Nullable JsonNode choice) {
        ErrorCode.NOT_IN_MATCH.throwIf(!this.running);
        ErrorCode.require(this.started, "match_not_started");
        this.mailbox.handle(() -> this.votes.cast(playerId, voteId, choice));
    }

    @Override
    public ObjectNode describe(boolean inFull) {
        ObjectNode info = Json.object("match_id", this.id)
                .put("status", this.started ? "running" : "waiting")
                .put("mode", this.mode.name())
                .put("player_count", size())
                .put("max_players", this.mode.maxPlayers())
                .put("joinable", this.joinable);
        this.phases.addTo(info, inFull);
        return inFull ? info.put("listed", this.listed).set("players", Json.tree(players())) : info;
    }

    @Override
    protected void admit(String playerId, JsonNode context) {
        ErrorCode.MATCH_LOCKED.throwIf(!this.joinable);
        ErrorCode.MATCH_FULL.throwIf(!isOpen());
        this.script.admit(playerId, context);
        this.seats.put(playerId, this.host.sessions.newest(playerId));
        this.phases.joined(size());
        this.host.sessions.of(playerId).forEach((session) -> this.matches.routes.put(session, this));
        if (!this.started && size() >= this.mode.minPlayers()) {
            this.started = true;
            this.timer.cancel();
            this.timer = this.host.timers.every(TICK_MILLIS, () -> this.mailbox.handle(this::tick));
        }
    }

    private void tick() {
        this.inputs.forEach(Runnable::run);
        this.inputs.clear();
        this.script.reloadIfChanged();
        JsonNode result =
                this.script.update(Callback.TICK, this.script.state) ? this.script.result(Callback.TICK) : null;
        if (result != null) {
            finish(result);
            return;
        }
        JsonNode vote = this.script.ask(Callback.VOTE_REQUESTED, this.script.state);
        if (vote.path("options").isArray()) {
            this.votes.start(vote, players());
        } else if (!vote.isEmpty()) {
            this.script.report(Callback.VOTE_REQUESTED, "the vote has no list of options, so it does not start");
        }
        this.phases.tick(TICK_MILLIS);
        if (this.phases.isComplete()) {
            finish(Json.object("status", "phases_complete"));
        } else if (this.mode.sharedState()) {
            broadcast("match.state", this.script.askForObject(Callback.GET_STATE, this.script.state));
        } else {
            players().forEach(this::sendView);
        }
    }

    private void sendView(String playerId) {
        JsonNode view = this.script.askForView(playerId);
        if (view != null) {
            send(List.of(playerId), "match.state", view);
        } else {
            this.mailbox.post(() -> this.host.sessions.of(playerId).forEach((session) -> session.link.close(1000, "")));
        }
    }

    void resolved(JsonNode template, JsonNode result) {
        this.mailbox.handle(() -> {});
        if (this.running) {
            this.mailbox.handle(() -> this.script.update(Callback.VOTE_RESOLVED, template, result, this.script.state));
        }
    }

    /** Broadcasts an event after the one at hand. */
    void post(String event, JsonNode payload) {
        this.mailbox.post(() -> broadcast("match." + event, payload));
    }

    private void broadcast(String type, JsonNode payload) {
        send(players(), type, payload);
    }

    private void send(List<String> players, String type, JsonNode payload) {
        Frame frame = Frame.of(type, payload);
        for (String playerId : players) {
            this.host.sessions.push(playerId, frame);
            this.bots.deliver(playerId, type, payload);
        }
    }

    private void stop() {
        this.running = false;
        this.timer.cancel();
        this.bots.stop();
    }
}
