package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.CommonApi;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import dev.asobi.spring.test.internal.game.Scripts;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The live matches, and the {@code match.*} and {@code vote.*} frames. */
public final class Matches {

    private static final long HINT_INTERVAL_MILLIS = 5000;

    private final Map<String, Match> matches = new LinkedHashMap<>();

    /** The match that each socket's input goes to. */
    final Map<Session, Match> routes = new HashMap<>();

    /** When each socket may next be told that its input goes nowhere, which is once in five seconds. */
    private final Map<Session, Long> nextHintAt = new HashMap<>();

    private final Lobby lobby;
    private final Worlds worlds;
    private final Timers timers;
    private final Sessions sessions;
    private final Scripts scripts;
    private final CommonApi commonApi;
    private final Ids ids;
    private final RandomGenerator random;

    private final ActivityLog activity;

    public Matches(
            Lobby lobby,
            Worlds worlds,
            Timers timers,
            Sessions sessions,
            Scripts scripts,
            CommonApi commonApi,
            Ids ids,
            RandomGenerator random,
            ActivityLog activity) {
        this.lobby = lobby;
        this.worlds = worlds;
        this.timers = timers;
        this.sessions = sessions;
        this.scripts = scripts;
        this.commonApi = commonApi;
        this.ids = ids;
        this.random = random;

        this.activity = activity;
    }

    public @Nullable Match get(String id) {
        return this.matches.get(id);
    }

    /** The newest running match in which the player has a seat. */
    public @Nullable Match of(String playerId) {
        return this.matches.values().stream()
                .filter(match -> match.has(playerId))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("match.list", this::list);
        commands.put("match.find_or_create", this::findOrCreate);
        commands.put("match.join", this::join);
        commands.put("match.leave", this::leave);
        commands.put("match.input", this::input);
        commands.put("vote.cast", (command) -> vote(command, false));
        commands.put("vote.veto", (command) -> vote(command, true));
    }

    /** Returns {@code null} if the script cannot start it. */
    @Nullable
    Match create(Mode mode) {
        try {
            Match match = new Match(
                    this, this.timers, this.sessions, this.scripts, this.commonApi, this.ids, this.random, mode);
            this.matches.put(match.id(), match);
            return match;
        } catch (ScriptCrash crash) {
            return null;
        }
    }

    public void dropped(Session session) {
        this.routes.remove(session);
        this.nextHintAt.remove(session);
        List.copyOf(this.matches.values()).forEach(match -> match.dropped(session));
    }

    void remove(Match match) {
        this.matches.remove(match.id());
    }

    public void clear() {
        List.copyOf(this.matches.values()).forEach(Match::discard);
    }

    private void list(Command command) {
        Stream<Match> listed =
                this.matches.values().stream().filter((match) -> match.isRunning() && match.mode.listed());
        command.reply("match.list", Json.object("matches", Lobby.filter(command, listed.map(Match::listing))));
    }

    private void findOrCreate(Command command) {
        String name = command.selector("mode");
        this.lobby.countJoin(command);
        JsonNode context = Lobby.context(command);
        Mode mode = this.lobby.mode(name, false, true);
        Match fullest = this.matches.values().stream()
                .filter((match) -> match.mode.name().equals(name) && match.isOpen())
                .max(Comparator.comparingInt(Match::size))
                .orElseGet(() -> {
                    this.lobby.requireBelow(this.matches.size(), Lobby.MAX_PLACES, "match_capacity_reached");
                    return Lobby.started(create(mode));
                });
        seat(command, fullest, context);
    }

    private void join(Command command) {
        Match match = get(command.selector("match_id"));
        if (match == null) {
            throw ErrorCode.MATCH_NOT_FOUND.refusal();
        }
        this.lobby.countJoin(command);
        seat(command, match, Lobby.context(command));
    }

    private void seat(Command command, Match match, JsonNode context) {
        this.lobby.seat(command, match, context);
        command.reply("match.joined", match.info());
    }

    private void leave(Command command) {
        Match match = this.routes.get(command.session());
        if (match != null) {
            match.putOut(command.playerId());
        }
        command.reply("match.left", Json.success());
    }

    /** Input from a socket that is in no match goes to its world, if it was ever in one. */
    private void input(Command command) {
        Session session = command.session();
        JsonNode input = command.matchInput();
        long now = this.timers.now();
        Match match = this.routes.get(session);
        if (match != null) {
            match.input(session.playerId, input);
        } else if (!this.worlds.forwardInput(session, input) && now >= this.nextHintAt.getOrDefault(session, now)) {
            this.nextHintAt.put(session, now + HINT_INTERVAL_MILLIS);
            Refusal hint = ErrorCode.NOT_IN_MATCH.refusal().with("type", "match.input");
            this.activity.refused(hint.reason());
            session.push(Frame.of("error", hint.body().put("reason", hint.reason())));
        }
    }

    /** No world has votes, since a Lua script cannot start one there. */
    private void vote(Command command, boolean veto) {
        Session session = command.session();
        Match match = this.routes.get(session);
        World world = this.worlds.lastJoinedBy(session);
        if (match == null && (world == null || !world.isRunning())) {
            throw ErrorCode.NOT_IN_MATCH.refusal();
        }
        JsonNode voteId = command.object().get("vote_id");
        JsonNode choice = veto ? null : command.object().get("option_id");
        if (voteId == null || (choice == null && !veto)) {
            throw ErrorCode.MISSING_FIELD.refusal();
        }
        if (match == null) {
            throw ErrorCode.failed("vote_not_found");
        }
        match.vote(session.playerId, voteId, choice);
        command.reply(veto ? "vote.veto_ok" : "vote.cast_ok", Json.success());
    }
}
