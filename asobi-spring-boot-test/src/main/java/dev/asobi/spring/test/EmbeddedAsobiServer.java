package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.Settings;
import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.VirtualNetwork;
import dev.asobi.spring.test.internal.replay.Playbacks;
import dev.asobi.spring.test.internal.rest.Extensions;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An in-process stand-in for an Asobi server, for tests and demos. It listens on loopback only, with HTTP and the socket
 * on one port, and needs neither Spring nor Docker.
 *
 * <pre>{@code
 * try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().addressLimits(false).start()) {
 *     TestPlayer ada = server.newPlayer();
 *     // connect a client to server.url() as ada
 *     server.traffic().awaitFrame(ada.id(), "world.input");
 *     server.faults().cut(ada.id());
 * }
 * }</pre>
 *
 * <p>It speaks sign-in, profiles, RPC and the whole socket protocol, and enforces the stock rate limits. It plays the
 * Lua {@linkplain Builder#game game} that it is given, or else the matches {@code demo}, {@code party} and {@code arena}
 * and the worlds {@code meadow} and {@code meadow_ttl}. Scripts and routes share its {@linkplain #data() data}. Friends,
 * groups, tournaments and a few other routes answer 404 unless {@linkplain #stub(String, String) stubbed}.
 *
 * <p>The OAuth providers {@code google}, {@code apple}, {@code microsoft}, {@code discord} and {@code steam} take the
 * token itself as the player's identity. They reject one that starts with {@code invalid}, and {@code steam} one that is
 * not hexadecimal.
 *
 * <p>In a JUnit test, keep it in a field annotated with {@code @AutoClose}; in a Spring test, use {@code @EmbeddedAsobi}.
 * All methods are safe on any thread. Its threads are daemons.
 */
public final class EmbeddedAsobiServer implements AutoCloseable {

    private final Backend backend;

    private final ServerLoop loop;

    private final TestPlayers players;

    /** By name. Used only as the server. */
    private final Map<String, Puppet> puppets = new HashMap<>();

    private final BotFailures botFailures = new BotFailures();

    private EmbeddedAsobiServer(Backend backend, Settings settings) {
        this.backend = backend;
        this.loop = backend.loop;
        this.players = new TestPlayers(
                this.loop,
                backend.network,
                backend.accounts,
                backend.tokens,
                backend.host.random,
                settings.idleTimeout,
                settings.historySize);
    }

    /** Returns a builder for a server on a free port, with the stock limits, guest sign-in and the binary wire on. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Starts listening, on the same port as before if it has run before. Does nothing if it is running.
     *
     * @throws IllegalStateException if the port is taken or the server is closed
     */
    public EmbeddedAsobiServer start() {
        this.backend.start();
        return this;
    }

    /**
     * Stops as a crashed server would: sockets drop with no close frame, and worlds, matches and queues are lost.
     * Accounts, tokens, data, handlers, stubs and the record of traffic are kept for the next {@link #start()}.
     */
    public void stop() {
        this.backend.stop();
    }

    /** {@linkplain #stop() Stops} and starts again at once. */
    public void restart() {
        stop();
        start();
    }

    /**
     * Stops for good and ends the server's threads.
     *
     * @throws AssertionError as {@link #verifyScripts()} does
     */
    @Override
    public void close() {
        this.backend.close();
        verifyScripts();
    }

    /** Returns whether it is listening. */
    public boolean isRunning() {
        return this.backend.isRunning();
    }

    /** Returns the value for {@code asobi.url}, such as {@code http://127.0.0.1:49152}. The socket is at {@code /ws}. */
    public String url() {
        return this.backend.url();
    }

    /**
     * Returns the port, which stays the same across restarts.
     *
     * @throws IllegalStateException in virtual time, which has none
     */
    public int port() {
        return this.backend.port();
    }

    /** Returns the bearer token of the ops routes, if it was given one. */
    public Optional<String> opsSecret() {
        return Optional.ofNullable(this.backend.opsSecret);
    }

    /** Registers a player with a unique name and signs it in. No rate limit or counter sees this. */
    public TestPlayer newPlayer() {
        return this.players.register();
    }

    /**
     * Registers a player with these credentials and signs it in.
     *
     * @throws IllegalArgumentException if the name is taken, or registration would refuse the name or the password
     */
    public TestPlayer newPlayer(String username, String password) {
        return this.players.register(username, password);
    }

    /**
     * Returns a connected player that the test plays. The first call with a name registers it, and later ones return the same
     * puppet.
     *
     * @throws IllegalArgumentException if another player has the name, or registration would refuse it
     */
    public Puppet puppet(String name) {
        return this.loop
                .call(() -> this.puppets.computeIfAbsent(name, this.players::newPuppet))
                .connect();
    }

    /**
     * Moves virtual time on. It runs all that falls due, in order, and returns when the server and its clients are idle.
     *
     * @throws IllegalStateException in real time, or if some code exceeds the {@linkplain Builder#blockingLimit blocking limit}
     */
    public void advance(Duration time) {
        this.backend.virtual("advance");
        sleep(time);
    }

    /**
     * Moves time on, or in real time waits, until a condition holds. The caller's thread checks it every 10 ms of the server's time.
     *
     * @throws AssertionError if the condition does not hold within the limit
     */
    public void advanceUntil(BooleanSupplier condition, Duration limit) {
        Arguments.notNegative("limit", limit);
        this.loop.pause(Duration.ZERO);
        if (!this.loop.await(condition, limit)) {
            throw new AssertionError("The condition did not hold within " + limit.toMillis() + " ms of "
                    + (isVirtualTime() ? "virtual" : "real") + " time");
        }
    }

    /**
     * Blocks the caller for some of the server's time, which is virtual or real. A stub of a slow service calls this in
     * place of {@link Thread#sleep}, and the server and the bots go on meanwhile.
     *
     * @throws AssertionError if the thread is interrupted, as it is when a routine's {@code call} is cancelled
     */
    public void sleep(Duration time) {
        this.loop.pause(Arguments.notNegative("time", time));
    }

    /** Returns whether it runs in {@linkplain Builder#virtualTime virtual time}. */
    public boolean isVirtualTime() {
        return this.backend.virtual != null;
    }

    /** Returns the server's clock. In virtual time it starts at midnight UTC on 1 January 2030. */
    public Clock clock() {
        return this.loop.clock();
    }

    /** Returns random numbers for the test and its bots, which follow the {@linkplain Builder#seed seed}. */
    public RandomGenerator random() {
        return this.backend.clientRandom;
    }

    /**
     * Returns the beans that put a client in this server's virtual time, for {@code AsobiServer.Builder.beans}.
     * {@code @EmbeddedAsobi} registers them by itself.
     *
     * @throws IllegalStateException in real time
     */
    public Map<String, Object> clientBeans() {
        return this.backend.virtual("clientBeans").clientBeans(random());
    }

    /**
     * Sends a frame to a player. Jackson writes the payload, with snake_case property names.
     *
     * @throws IllegalStateException if the player is not connected; so do the other {@code push} methods
     */
    public void push(String playerId, String type, Object payload) {
        push(playerId, List.of(Frame.of(type, Json.tree(payload))));
    }

    /** Sends a text message exactly as given, JSON or not. */
    public void pushText(String playerId, String text) {
        push(playerId, List.of(Frame.text(text.getBytes(StandardCharsets.UTF_8))));
    }

    /** Sends one text message in fragments of at most the given number of bytes. */
    public void pushFragments(String playerId, String text, int fragmentBytes) {
        Arguments.require(fragmentBytes > 0, "fragmentBytes must be positive, but is " + fragmentBytes);
        push(playerId, Frame.fragments(text.getBytes(StandardCharsets.UTF_8), fragmentBytes));
    }

    /** Sends a binary message exactly as given. */
    public void pushBytes(String playerId, byte[] bytes) {
        push(playerId, List.of(Frame.binary(bytes.clone())));
    }

    /**
     * Sends a player an extension's event, such as {@code quests.completed}, as a {@code module.event}. Jackson writes
     * the data, which must be an object of under 64 KiB.
     *
     * @throws IllegalStateException if the player is not connected
     */
    public void emit(String playerId, String event, Object data) {
        JsonNode json = Arguments.eventData(event, data);
        this.loop.run(() -> {
            this.backend.sessions.connected(playerId);
            this.backend.sessions.emit(playerId, event.substring(0, event.indexOf('.')), event, json);
        });
    }

    /**
     * Opens a chat channel such as {@code global:lobby} or {@code room:<group id>} to these players, or to all if none
     * is named, in place of any earlier call for that channel.
     */
    public EmbeddedAsobiServer allowChannel(String channelId, String... playerIds) {
        Arguments.requireChannel(channelId);
        Set<String> players = Set.copyOf(List.of(playerIds));
        this.loop.run(() -> this.backend.chat.allow(channelId, (id) -> players.isEmpty() || players.contains(id)));
        return this;
    }

    /**
     * Gives the game's scripts a function such as {@code quests.advance}, which they call as {@code game.quests.advance},
     * in place of any earlier or built-in one. Scripts that are running get it too.
     */
    public EmbeddedAsobiServer gameFunction(String name, GameFunction function) {
        String path = name.replaceFirst("^game\\.", "");
        Arguments.require(path.matches("\\w+(\\.\\w+)*"), "A function is named like economy.grant, unlike " + name);
        this.loop.run(() -> this.backend.host.supply(path, function));
        return this;
    }

    /**
     * Keeps the {@linkplain ScriptError script errors} whose text contains this from failing the test, whether they came
     * before this call or come after it. The empty string excuses them all.
     */
    public EmbeddedAsobiServer expectScriptError(String text) {
        this.backend.host.failures.expect(text);
        return this;
    }

    /**
     * Keeps the failures of the application's clients whose text contains this from failing an {@link EmbeddedAsobi} test,
     * whether they came before this call or come after it. The empty string excuses them all. The text reads like
     * {@code wolves-0 could not handle dm.message: java.lang.IllegalStateException: no prey}.
     *
     * <p>A failure is whatever an {@code AsobiErrorHandler} would be told if the application had one, and whatever such a
     * handler or a frame tap throws.
     */
    public EmbeddedAsobiServer expectBotFailure(String text) {
        this.botFailures.expect(text);
        return this;
    }

    void reloadChangedScripts() {
        this.loop.run(this.backend::reloadChangedScripts);
    }

    BotFailures botFailures() {
        return this.botFailures;
    }

    /**
     * Ends a test of a game: fails if a script has raised an error that was not {@linkplain #expectScriptError expected}
     * since the last call, and forgets the expectations. {@code @EmbeddedAsobi} calls this after each test, and so does
     * {@link #close()}.
     *
     * @throws AssertionError with the file and line of each error
     */
    public void verifyScripts() {
        this.backend.host.failures.verify();
    }

    /** Serves an RPC method such as {@code quests.claim}, on the socket and over HTTP, in place of any earlier handler. */
    public EmbeddedAsobiServer rpc(String method, RpcHandler handler) {
        Extensions.Method served = RpcCall.serving(this.loop, this.backend.sessions, method, handler);
        this.loop.run(() -> this.backend.extensions.addMethod(method, served));
        return this;
    }

    /**
     * Serves {@code /api/v1/ops/ext/<extension>/<action>} for one HTTP method, in place of any earlier handler.
     *
     * @throws IllegalStateException if the server has no {@linkplain Builder#opsSecret ops secret}
     */
    public EmbeddedAsobiServer opsAction(String httpMethod, String extension, String action, OpsHandler handler) {
        String method = Arguments.httpMethod(httpMethod);
        if (opsSecret().isEmpty()) {
            throw new IllegalStateException(
                    "Nothing could call this action: set opsSecret on the builder or on @EmbeddedAsobi");
        }
        OpsHandler served = params -> ExtensionRefusal.translating(() -> handler.handle(params));
        this.loop.run(() -> this.backend.extensions.addAction(method, extension, action, served));
        return this;
    }

    /**
     * Begins a stub for one method and one whole path, with any query. In a path such as {@code /api/v1/groups/{id}}, a
     * {@linkplain ReceivedRequest#pathVariable variable} stands for any one segment.
     */
    public HttpStub stub(String httpMethod, String path) {
        Arguments.requirePathPattern(path);
        return new HttpStub(this.loop, this.backend.router, request -> request.matches(httpMethod), path);
    }

    /** Begins a stub for the requests that match. The predicate runs on the server's thread, so it must not block. */
    public HttpStub stub(Predicate<ReceivedRequest> requests) {
        return new HttpStub(this.loop, this.backend.router, requests, "");
    }

    /**
     * Plays a tape in virtual time to the bot that recorded it, in place of the game, until {@link #reset()}.
     *
     * @throws IllegalArgumentException with the line, if the file is not a whole tape
     */
    public Replay replay(Path tape) {
        return new Replay(this.loop, playbacks(), tape, null);
    }

    /** Like {@link #replay(Path)}, but to the player with this username, bot's name or id. */
    public Replay replay(Path tape, String player) {
        return new Replay(this.loop, playbacks(), tape, player);
    }

    /** Returns the wallets, store, inventories, saves, storage and leaderboards, to seed and to read. */
    public ServerData data() {
        Backend parts = this.backend;
        return new ServerData(this.loop, parts.database, parts.host.game, parts.worlds, parts.chat);
    }

    /** Returns what clients have sent. */
    public Traffic traffic() {
        return new Traffic(this.loop, this.backend.activity);
    }

    /** Returns the ways to make the server misbehave. */
    public Faults faults() {
        Backend parts = this.backend;
        Supplier<VirtualNetwork> virtual = () -> parts.virtual("delayNetwork");
        return new Faults(this.loop, parts.network, virtual, parts.sessions, parts.tokens, parts.worlds, parts.matches);
    }

    /** Returns the server's own account of who is where, and of what it has granted and refused. */
    public ServerState state() {
        Backend parts = this.backend;
        return new ServerState(
                this.loop,
                parts.host,
                parts.accounts,
                parts.worlds,
                parts.matches,
                parts.matchmaker,
                parts.chat,
                parts.activity);
    }

    /**
     * Readies a shared server for the next test: removes stubs, lifts faults, ends replays, and forgets traffic, counts and
     * script errors. Accounts, data, sockets, worlds, handlers, game functions and allowed channels stay.
     */
    public void reset() {
        this.backend.reset();
    }

    private void push(String playerId, List<Frame> frames) {
        this.loop.run(
                () -> this.backend.sessions.connected(playerId).forEach(session -> frames.forEach(session::push)));
    }

    private Playbacks playbacks() {
        this.backend.virtual("replay");
        return this.backend.playbacks;
    }

    /** Builds an {@link EmbeddedAsobiServer}. */
    public static final class Builder {

        private final Settings settings = new Settings();

        private @Nullable Path game;

        private @Nullable Duration matchDuration;

        private Builder() {}

        /**
         * Sets whether the server and its clients run with no sockets, on a clock that moves only when the test
         * {@linkplain EmbeddedAsobiServer#advance advances} it or waits for a client.
         */
        public Builder virtualTime(boolean virtual) {
            this.settings.virtualTime = virtual;
            return this;
        }

        /** Sets the seed of random numbers, with which one run in virtual time equals the next. There it is 0 by default. */
        public Builder seed(long seed) {
            this.settings.seed = seed;
            return this;
        }

        /** Sets how long a frame or request travels each way, in virtual time. The default is no time at all. */
        public Builder networkDelay(Duration delay) {
            this.settings.networkDelay = Arguments.notNegative("networkDelay", delay);
            return this;
        }

        /**
         * Sets how much real time one listener, schedule or handler may take in virtual time before the test fails. The default
         * is 10 seconds. There is no limit under a debugger.
         */
        public Builder blockingLimit(Duration limit) {
            this.settings.blockingLimit = Arguments.positive("blockingLimit", limit);
            return this;
        }

        /** Sets the port. The default, 0, takes a free one. */
        public Builder port(int port) {
            Arguments.require(port >= 0 && port <= 65_535, "port must be from 0 to 65535, but is " + port);
            this.settings.port = port;
            return this;
        }

        /**
         * Plays the Lua game in this folder, in place of the built-in modes. It is the folder that a real server has at
         * {@code /app/game}, with a {@code config.lua} or a lone {@code match.lua}.
         */
        public Builder game(Path folder) {
            this.game = folder;
            return this;
        }

        /** Sets whether any rate limit is enforced. Limits on size always are. */
        public Builder limits(boolean enforced) {
            this.settings.limits = enforced;
            return this;
        }

        /**
         * Sets whether the limits on one address's registrations, sign-ins, requests and connects are enforced. They
         * admit about one new player a second. Those on frames, joins, resyncs and zone crossings are not affected.
         */
        public Builder addressLimits(boolean enforced) {
            this.settings.addressLimits = enforced;
            return this;
        }

        /** Sets the bearer token of the ops routes. Without one they refuse everything. */
        public Builder opsSecret(String secret) {
            Arguments.require(!secret.isBlank(), "opsSecret must not be blank");
            this.settings.opsSecret = secret;
            return this;
        }

        /** Sets whether a client that asks for the binary wire is granted it. */
        public Builder binaryWire(boolean granted) {
            this.settings.binaryWire = granted;
            return this;
        }

        /** Sets whether guests can sign in. A {@linkplain #game game} must also set {@code guest_auth = true}. */
        public Builder guestSignIn(boolean allowed) {
            this.settings.guestSignIn = allowed;
            return this;
        }

        /** Sets how long an access token lasts. The default is 60 minutes. */
        public Builder accessTokenLifetime(Duration lifetime) {
            this.settings.accessTokenLifetime = Arguments.positive("accessTokenLifetime", lifetime);
            return this;
        }

        /** Sets how long {@code demo} and {@code party} matches last. The defaults are 60 and 90 seconds. */
        public Builder matchDuration(Duration duration) {
            this.matchDuration = Arguments.positive("matchDuration", duration);
            return this;
        }

        /** Sets how long a socket may send nothing before it is closed. The default is 60 seconds. */
        public Builder idleTimeout(Duration timeout) {
            this.settings.idleTimeout = Arguments.positive("idleTimeout", timeout);
            return this;
        }

        /** Sets how many frames of each player, and how many requests, {@link Traffic} keeps. The default is 1,000. */
        public Builder historySize(int size) {
            Arguments.require(size >= 0, "historySize must not be negative, but is " + size);
            this.settings.historySize = size;
            return this;
        }

        /**
         * Builds a server that is not yet listening.
         *
         * @throws IllegalArgumentException with the file and line, if the game cannot be played
         */
        public EmbeddedAsobiServer build() {
            Settings settings = this.settings;
            Arguments.require(
                    this.game == null || this.matchDuration == null,
                    "matchDuration is for the built-in modes: a game's own script decides how long its matches last");
            Arguments.require(
                    settings.virtualTime || (settings.networkDelay == null && settings.blockingLimit == null),
                    "networkDelay and blockingLimit need virtualTime");
            Arguments.require(!settings.virtualTime || settings.port == 0, "A server in virtual time has no port");
            Game game = (this.game != null) ? Game.load(this.game) : Game.builtIn(this.matchDuration);
            return new EmbeddedAsobiServer(new Backend(settings, game), settings);
        }

        /** Builds a server and starts it. */
        public EmbeddedAsobiServer start() {
            EmbeddedAsobiServer server = build();
            try {
                return server.start();
            } catch (RuntimeException ex) {
                server.close();
                throw ex;
            }
        }
    }
}
