package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The live matches, and the {@code match.*} and {@code vote.*} frames. */
public final class Matches {

    private static final long HINT_INTERVAL_MILLIS = 5000;

    private final Map<String, Match> matches = new LinkedHashMap<>();

    private final Backend backend;

    Matches(Backend backend) {
        this.backend = backend;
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

    void addTo(Map<String, Consumer<Command>> commands) {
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
            Match match = new Match(this.backend, mode);
            this.matches.put(match.id(), match);
            return match;
        } catch (ScriptCrash crash) {
            return null;
        }
    }

    void dropped(Session session) {
        List.copyOf(this.matches.values()).forEach(match -> match.dropped(session));
    }

    void remove(Match match) {
        this.matches.remove(match.id());
    }

    void clear() {
        List.copyOf(this.matches.values()).forEach(Match::discard);
    }

    private void list(Command command) {
        Stream<Match> listed =
                this.matches.values().stream().filter((match) -> match.isRunning() && match.mode.listed());
        command.reply("match.list", Json.object("matches", Lobby.filter(command, listed.map(Match::listing))));
    }

    private void findOrCreate(Command command) {
        String name = command.selector("mode");
        Lobby.countJoin(this.backend.limits(), command);
        JsonNode context = Lobby.context(command);
        Mode mode = Lobby.mode(this.backend.game(), name, false);
        Lobby.require(mode.quickPlay(), "quick_play_disabled");
        Match fullest = this.matches.values().stream()
                .filter((match) -> match.mode.name().equals(name) && match.isOpen())
                .max(Comparator.comparingInt(Match::size))
                .orElseGet(() -> {
                    Lobby.require(
                            this.matches.size() < Lobby.MAX_PLACES
                                    || !this.backend.settings().limits(),
                            "match_capacity_reached");
                    return Lobby.started(create(mode));
                });
        seat(command, fullest, context);
    }

    private void join(Command command) {
        Match match = get(command.selector("match_id"));
        if (match == null) {
            throw ErrorCode.MATCH_NOT_FOUND.refusal();
        }
        Lobby.countJoin(this.backend.limits(), command);
        seat(command, match, Lobby.context(command));
    }

    private void seat(Command command, Match match, JsonNode context) {
        match.join(command.playerId(), context);
        this.backend.ledger().count(Ledger.Event.JOIN);
        command.reply("match.joined", match.info());
    }

    private void leave(Command command) {
        Match match = command.session().match;
        if (match != null) {
            match.putOut(command.playerId());
        }
        command.reply("match.left", Json.success());
    }

    /** Input from a socket that is in no match goes to its world, if it was ever in one. */
    private void input(Command command) {
        Session session = command.session();
        JsonNode input = command.matchInput();
        long now = this.backend.timers().now();
        if (session.match != null) {
            session.match.input(session.playerId, input);
        } else if (session.zone != null) {
            session.zone.input(session.playerId, input, -1);
        } else if (now >= session.nextMatchHintAt) {
            session.nextMatchHintAt = now + HINT_INTERVAL_MILLIS;
            Refusal hint = ErrorCode.NOT_IN_MATCH.refusal().with("type", "match.input");
            this.backend.ledger().refused(hint.reason());
            session.push(Frame.of("error", hint.body().put("reason", hint.reason())));
        }
    }

    /** No world has votes, since a Lua script cannot start one there. */
    private void vote(Command command, boolean veto) {
        Session session = command.session();
        if (session.match == null && (session.world == null || !session.world.isRunning())) {
            throw ErrorCode.NOT_IN_MATCH.refusal();
        }
        JsonNode voteId = command.object().get("vote_id");
        JsonNode choice = veto ? null : command.object().get("option_id");
        if (voteId == null || (choice == null && !veto)) {
            throw ErrorCode.MISSING_FIELD.refusal();
        }
        if (session.match == null) {
            throw ErrorCode.failed("vote_not_found");
        }
        session.match.vote(session.playerId, voteId, choice);
        command.reply(veto ? "vote.veto_ok" : "vote.cast_ok", Json.success());
    }
}
