package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The live matches, and the {@code match.*} and {@code vote.*} frames. */
public final class Matches extends Lobby<Match> {

    private static final long HINT_INTERVAL_MILLIS = 5000;

    /** The match that each socket's input goes to. */
    final Map<Session, Match> routes = new HashMap<>();

    /** When each socket may next be told that its input goes nowhere, which is once in five seconds. */
    private final Map<Session, Long> nextHintAt = new HashMap<>();

    private final Worlds worlds;

    public Matches(GameHost host, ActivityLog activity, Worlds worlds) {
        super("match", host, activity);
        this.worlds = worlds;
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("match.list", (command) -> list(command, "matches"));
        commands.put("match.find_or_create", this::findOrCreate);
        commands.put("match.join", (command) -> join(command, ErrorCode.MATCH_NOT_FOUND));
        commands.put("match.leave", this::leave);
        commands.put("match.input", this::input);
        commands.put("vote.cast", (command) -> vote(command, false));
        commands.put("vote.veto", (command) -> vote(command, true));
    }

    /** Returns {@code null} if the script cannot start it. */
    @Nullable
    Match create(Mode mode) {
        return start(() -> new Match(this.host, this, mode));
    }

    public void dropped(Session session) {
        this.routes.remove(session);
        this.nextHintAt.remove(session);
        List.copyOf(this.places.values()).forEach(match -> match.dropped(session));
    }

    public void clear() {
        List.copyOf(this.places.values()).forEach(Match::discard);
    }

    private void findOrCreate(Command command) {
        String name = command.selector("mode");
        countJoin(command);
        JsonNode context = context(command);
        Mode mode = mode(name, true);
        Match fullest = this.places.values().stream()
                .filter((match) -> match.mode.name().equals(name) && match.isOpen())
                .max(Comparator.comparingInt(Match::size))
                .orElseGet(() -> {
                    requireCapacity();
                    return ErrorCode.SCRIPT_FAILED.throwIfNull(create(mode));
                });
        seat(command, fullest, context);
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
        long now = this.host.timers.now();
        Match match = this.routes.get(session);
        if (match != null) {
            match.input(session.playerId, input);
        } else if (!this.worlds.forwardInput(session, input) && now >= this.nextHintAt.getOrDefault(session, now)) {
            this.nextHintAt.put(session, now + HINT_INTERVAL_MILLIS);
            Refusal hint = ErrorCode.NOT_IN_MATCH.refusal().with("type", "match.input");
            this.activity.refused(hint.reason());
            session.push(Frame.text(Json.bytes(hint.envelope())));
        }
    }

    /** No world has votes, since a Lua script cannot start one there. */
    private void vote(Command command, boolean veto) {
        Session session = command.session();
        Match match = this.routes.get(session);
        World world = this.worlds.lastJoinedBy(session);
        ErrorCode.NOT_IN_MATCH.throwIf(match == null && (world == null || !world.isRunning()));
        JsonNode voteId = ErrorCode.MISSING_FIELD.throwIfNull(command.object().get("vote_id"));
        JsonNode choice = veto
                ? null
                : ErrorCode.MISSING_FIELD.throwIfNull(command.object().get("option_id"));
        if (match == null) {
            throw ErrorCode.failed("vote_not_found");
        }
        match.vote(session.playerId, voteId, choice);
        command.reply(veto ? "vote.veto_ok" : "vote.cast_ok", Json.success());
    }
}
