package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A person in the game, played by the test. It has a socket of its own, and knows only what the server has sent it.
 *
 * <pre>{@code
 * Puppet hero = server.puppet("hero").enterWorld("meadow");
 * hero.input(Map.of("x", 100, "y", 180));
 * server.advanceUntil(() -> hero.entities().size() > 1, Duration.ofSeconds(5));
 * }</pre>
 *
 * <p>A method returns once the server has taken the frame, and throws an {@link IllegalStateException} with the reason if
 * the server refuses it. What a frame changes is seen with the next broadcast. The limits on a socket and on a player
 * apply, but not those on an address, nor the network's delay. Jackson writes payloads, with snake_case property names.
 *
 * <p>Asking the server for the same name again returns the same puppet. A puppet works in virtual and in real time.
 *
 * <p>{@code self()} is Jackson's missing node until the first broadcast. Faults apply to a puppet as to any player,
 * and one that has lost its socket stays away until {@code connect()}.
 */
public final class Puppet {

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final ServerLoop loop;

    private final TestPlayers players;

    private final String id;

    private final String name;

    private volatile PuppetSocket socket;

    /** Runs as the server. The socket is authenticated by {@link #connect()}. */
    Puppet(ServerLoop loop, TestPlayers players, TestPlayer player) {
        this.loop = loop;
        this.players = players;
        this.id = player.id();
        this.name = player.username();
        this.socket = players.openSocket();
    }

    /** Returns the player id, which is also the id of its entity. */
    public String id() {
        return this.id;
    }

    /** Returns the username. */
    public String name() {
        return this.name;
    }

    /** Enters a world of this mode, which is created if none has room. */
    public Puppet enterWorld(String mode) {
        return enter("world.find_or_create", Map.of("mode", mode));
    }

    /** Joins one world. */
    public Puppet joinWorld(String worldId) {
        return enter("world.join", Map.of("world_id", worldId));
    }

    /** Joins one world, with a context for its script. */
    public Puppet joinWorld(String worldId, Map<String, ?> ctx) {
        return enter("world.join", Map.of("world_id", worldId, "ctx", ctx));
    }

    /** Enters a quick-play match of this mode, which is created if none has room. */
    public Puppet enterMatch(String mode) {
        return enter("match.find_or_create", Map.of("mode", mode));
    }

    /** Joins one match. */
    public Puppet joinMatch(String matchId) {
        return enter("match.join", Map.of("match_id", matchId));
    }

    /** Joins one match, with a context for its script. */
    public Puppet joinMatch(String matchId, Map<String, ?> ctx) {
        return enter("match.join", Map.of("match_id", matchId, "ctx", ctx));
    }

    /** Queues with the matchmaker. {@link #matchId()} or {@link #worldId()} shows when it has been matched. */
    public Puppet queue(String mode) {
        return queue(mode, Map.of());
    }

    /** Queues with the matchmaker, with properties on its ticket. */
    public Puppet queue(String mode, Map<String, ?> properties) {
        return enter("matchmaker.add", Map.of("mode", mode, "properties", properties));
    }

    /** Leaves its world, its match and its queue, as far as it has them. */
    public Puppet leave() {
        worldId().ifPresent(world -> request("world.leave", Map.of()));
        matchId().ifPresent(match -> request("match.leave", Map.of()));
        Optional.ofNullable(read(socket -> socket.ticketId))
                .ifPresent(ticket -> request("matchmaker.remove", Map.of("ticket_id", ticket)));
        return this;
    }

    /** Sends input to its world, or else to its match. */
    public Puppet input(Object input) {
        requireConnected("input");
        if (worldId().isEmpty() && matchId().isEmpty()) {
            throw new IllegalStateException(this + " cannot send input: it is in no world or match");
        }
        return tell(worldId().isPresent() ? "world.input" : "match.input", input);
    }

    /** Joins a chat channel, such as {@code world:} followed by the id of its world. */
    public Puppet joinChannel(String channelId) {
        request("chat.join", Map.of("channel_id", channelId));
        return this;
    }

    /** Says something in a chat channel. */
    public Puppet say(String channelId, String text) {
        return tell("chat.send", Map.of("channel_id", channelId, "content", text));
    }

    /** Sends a player a direct message. */
    public Puppet direct(String playerId, String text) {
        request("dm.send", Map.of("recipient_id", playerId, "content", text));
        return this;
    }

    /** Sends any frame that the server answers, such as {@code vote.cast}, and returns the answer's payload. */
    public JsonNode request(String type, Object payload) {
        requireConnected(type);
        JsonNode json = Json.tree(payload);
        CompletableFuture<JsonNode> answer = read(socket -> socket.call(type, json));
        if (!this.loop.await(answer::isDone, TIMEOUT) || answer.join().isMissingNode()) {
            throw new IllegalStateException(this + " had no answer to " + type
                    + (answer.isDone() ? " before its socket closed" : " in " + TIMEOUT.toSeconds() + " seconds"));
        }
        check(type, answer.join());
        return answer.join().path("payload").deepCopy();
    }

    /** Returns the world that it was last told it is in. */
    public Optional<String> worldId() {
        return Optional.ofNullable(read(socket -> socket.worldId));
    }

    /** Returns the match that it was last told it is in. */
    public Optional<String> matchId() {
        return Optional.ofNullable(read(socket -> socket.matchId));
    }

    /** Returns its own entity, or the missing node while it sees none. */
    public JsonNode self() {
        return entity(this.id);
    }

    /** Returns an entity that it sees, or the missing node. */
    public JsonNode entity(String entityId) {
        return entities().getOrDefault(entityId, MissingNode.getInstance());
    }

    /** Returns the entities that it sees now, by id. */
    public Map<String, JsonNode> entities() {
        return read(PuppetSocket::entities);
    }

    /** Returns the latest state of its latest match, or the missing node. */
    public JsonNode matchState() {
        return read(PuppetSocket::matchState);
    }

    /**
     * Returns the payloads of one type of frame, such as {@code chat.message}, that its socket has received, oldest first.
     * Ticks, acks, match states and heartbeats are not kept, and of the rest only the
     * {@linkplain EmbeddedAsobiServer.Builder#historySize latest}.
     */
    public List<JsonNode> received(String type) {
        return read(socket -> socket.received(type));
    }

    /** Returns whether it has a socket. It loses that to faults and restarts as any player does, and stays away. */
    public boolean isConnected() {
        return read(socket -> socket.wire.isOpen());
    }

    /** Drops its socket, as when a person's game crashes. */
    public Puppet disconnect() {
        this.loop.runAndSettle(this.socket.wire::cut);
        return this;
    }

    /** Opens a new socket, unless it has one. It is then in no place until it enters one. */
    public Puppet connect() {
        if (!isConnected()) {
            this.socket = this.players.openSocket();
        }
        if (!read(socket -> socket.authenticated)) {
            request("session.connect", Map.of("token", this.players.newAccessToken(this.id)));
        }
        return this;
    }

    private Puppet enter(String type, Object payload) {
        if (read(socket -> socket.worldFinished)) {
            disconnect().connect();
        }
        request(type, payload);
        return this;
    }

    private Puppet tell(String type, Object payload) {
        requireConnected(type);
        JsonNode json = Json.tree(payload);
        check(type, read(socket -> socket.tell(type, json)));
        return this;
    }

    private void requireConnected(String what) {
        if (!isConnected()) {
            throw new IllegalStateException(this + " cannot send " + what + ": it has no socket until connect()");
        }
    }

    private void check(String type, @Nullable JsonNode answer) {
        if (answer != null && answer.path("type").stringValue("").matches("(rpc\\.)?error")) {
            throw new IllegalStateException(
                    "The server refused " + type + " from " + this + ": " + answer.path("payload"));
        }
    }

    private <T extends @Nullable Object> T read(Function<PuppetSocket, T> question) {
        return this.loop.call(() -> question.apply(this.socket));
    }

    @Override
    public String toString() {
        return "Puppet " + this.name;
    }
}
