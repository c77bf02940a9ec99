package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.match.Matches;
import dev.asobi.spring.test.internal.match.Matchmaker;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.rest.Accounts;
import dev.asobi.spring.test.internal.time.ServerLoop;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The server's own account of things, to hold a client's against. Each call reads the state as it is then. Counts run
 * across restarts, until {@link EmbeddedAsobiServer#reset()}.
 */
public final class ServerState {

    private final ServerLoop loop;

    private final GameHost host;

    private final Accounts accounts;

    private final Worlds worlds;

    private final Matches matches;

    private final Matchmaker matchmaker;

    private final Chat chat;

    private final ActivityLog activity;

    ServerState(
            ServerLoop loop,
            GameHost host,
            Accounts accounts,
            Worlds worlds,
            Matches matches,
            Matchmaker matchmaker,
            Chat chat,
            ActivityLog activity) {
        this.loop = loop;
        this.host = host;
        this.accounts = accounts;
        this.worlds = worlds;
        this.matches = matches;
        this.matchmaker = matchmaker;
        this.chat = chat;
        this.activity = activity;
    }

    /** Returns the id of the player with this username. */
    public Optional<String> playerId(String username) {
        return this.loop.call(
                () -> Optional.ofNullable(this.accounts.named(username)).map((account) -> account.id));
    }

    /** Returns the ids of the players that have an authenticated socket. */
    public Set<String> connectedPlayers() {
        return this.loop.call(() -> this.host.sessions.playerIds());
    }

    /** Returns the ids of the players that hold a matchmaker ticket. */
    public Set<String> queuedPlayers() {
        return this.loop.call(() -> this.matchmaker.queuedPlayers());
    }

    /** Returns the number of open sockets, authenticated or not. */
    public int openSockets() {
        return this.loop.call(() -> this.host.sessions.sockets());
    }

    /** Returns the id of the running world that holds a player, connected or not. */
    public Optional<String> worldOf(String playerId) {
        return this.loop.call(() -> world(playerId).map((world) -> world.id));
    }

    /** Returns the id of the running match in which a player has a seat. */
    public Optional<String> matchOf(String playerId) {
        return this.loop.call(
                () -> Optional.ofNullable(this.matches.of(playerId)).map((match) -> match.id));
    }

    /** Returns the chat channels that a player's newest socket has joined. */
    public Set<String> channelsOf(String playerId) {
        return this.loop.call(() -> session(playerId).map(this.chat::channelsOf).orElse(Set.of()));
    }

    /** Returns the presence status of a player's newest socket. */
    public Optional<String> presenceOf(String playerId) {
        return this.loop.call(() -> session(playerId).map((session) -> session.status));
    }

    /**
     * Returns the fields of each entity, by id, in the zones that a player hears; empty outside a world. A correct
     * client has the same once the world is at rest, which can take a second and a half, except that it is never told of
     * a deleted field and that the binary wire rounds to 32 bits.
     */
    public Map<String, JsonNode> visibleEntities(String playerId) {
        return this.loop.call(
                () -> world(playerId).map(world -> world.visibleTo(playerId)).orElse(Map.of()));
    }

    /**
     * Returns how often the server has refused, by reason. A socket's {@code error} counts under its {@code reason}, such
     * as {@code rate_limited} or {@code join_rate_limited}; an HTTP or RPC error under its {@code code}. The other rate
     * limits count as {@code http_rate_limited}, {@code connect_rate_limited}, {@code resync_rate_limited} and
     * {@code crossing_rate_limited}. Stubs are not counted.
     */
    public Map<String, Long> refusals() {
        return this.activity.refusals();
    }

    /** Returns the count for one of the {@link #refusals()}. */
    public long refusals(String reason) {
        return refusals().getOrDefault(reason, 0L);
    }

    /** Returns what has gone wrong in the game's scripts, oldest first: each error once, and the first 1,000 only. */
    public List<ScriptError> scriptErrors() {
        return this.host.failures.list();
    }

    /** Returns the number of accounts registered over HTTP. */
    public long registrations() {
        return this.activity.total(ActivityLog.Event.REGISTRATION);
    }

    /** Returns the number of sign-ins granted by password, as a guest or through OAuth. Registering is not one. */
    public long signIns() {
        return this.activity.total(ActivityLog.Event.SIGN_IN);
    }

    /** Returns the number of token refreshes granted. */
    public long refreshes() {
        return this.activity.total(ActivityLog.Event.REFRESH);
    }

    /** Returns the number of {@code session.connect} frames accepted. */
    public long connects() {
        return this.activity.total(ActivityLog.Event.CONNECT);
    }

    /** Returns the number of joins answered with {@code world.joined} or {@code match.joined}. */
    public long joins() {
        return this.activity.total(ActivityLog.Event.JOIN);
    }

    private Optional<World> world(String playerId) {
        return Optional.ofNullable(this.worlds.of(playerId)).filter(World::isRunning);
    }

    private Optional<Session> session(String playerId) {
        return Optional.ofNullable(this.host.sessions.newest(playerId));
    }
}
