package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.match.Matches;
import dev.asobi.spring.test.internal.match.Matchmaker;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.net.TcpServer;
import dev.asobi.spring.test.internal.net.VirtualNetwork;
import dev.asobi.spring.test.internal.replay.Playbacks;
import dev.asobi.spring.test.internal.rest.Accounts;
import dev.asobi.spring.test.internal.rest.AuthRoutes;
import dev.asobi.spring.test.internal.rest.CoreRoutes;
import dev.asobi.spring.test.internal.rest.EconomyRoutes;
import dev.asobi.spring.test.internal.rest.Extensions;
import dev.asobi.spring.test.internal.rest.LeaderboardRoutes;
import dev.asobi.spring.test.internal.rest.MessageRoutes;
import dev.asobi.spring.test.internal.rest.OpsRoutes;
import dev.asobi.spring.test.internal.rest.PlayerRoutes;
import dev.asobi.spring.test.internal.rest.Router;
import dev.asobi.spring.test.internal.rest.StorageRoutes;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.LoopTimers;
import dev.asobi.spring.test.internal.time.ServerLoop;
import dev.asobi.spring.test.internal.time.ServerThread;
import dev.asobi.spring.test.internal.time.Simulation;
import dev.asobi.spring.test.internal.time.Timers;
import dev.asobi.spring.test.internal.time.VirtualLoop;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import io.netty.channel.EventLoop;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Builds the server's parts, and starts and stops them. Only {@code EmbeddedAsobiServer} knows of this class, and it
 * gives each class of the test API the parts that it needs. A part may be used only inside {@link ServerLoop#call}, unless
 * it says that it is safe on any thread.
 */
public final class Backend {

    private static final long RELOAD_MILLIS = 200;

    private static final Duration BLOCKING_LIMIT = Duration.ofSeconds(10);

    public final ServerLoop loop;

    public final Network network;

    /** Is {@code null} in real time. */
    public final @Nullable VirtualNetwork virtual;

    public final Sessions sessions = new Sessions();

    public final ActivityLog activity;

    public final Tokens tokens;

    public final Accounts accounts;

    public final Database database;

    public final Router router;

    public final Extensions extensions;

    public final Chat chat;

    public final GameHost host;

    public final Worlds worlds;

    public final Matches matches;

    public final Matchmaker matchmaker;

    public final Playbacks playbacks;

    public final @Nullable String opsSecret;

    /** The random numbers of clients and of the test's own code, which are safe on any thread. */
    public final RandomGenerator clientRandom;

    private final @Nullable TcpServer tcp;

    private volatile int port;

    public Backend(Settings settings, Game game) {
        this(settings, game, LoopTimers::new);
    }

    Backend(Settings settings, Game game, Function<EventLoop, Timers> realTimers) {
        this.loop = settings.virtualTime
                ? new VirtualLoop(new Simulation(Objects.requireNonNullElse(settings.blockingLimit, BLOCKING_LIMIT)))
                : new ServerThread(realTimers);
        this.port = settings.port;
        this.opsSecret = settings.opsSecret;
        boolean seeded = settings.seed != null || settings.virtualTime;
        RandomGenerator random =
                seeded ? new SplittableRandom(Objects.requireNonNullElse(settings.seed, 0L)) : new SplittableRandom();
        // Apart from the server's, so that what a client draws changes no id.
        this.clientRandom = new Random(random.nextLong());
        Timers timers = this.loop.timers();
        Ids ids = new Ids(timers, random);
        this.activity = new ActivityLog(settings.historySize);
        Limits limits = new Limits(settings.limits, settings.addressLimits, timers, this.activity);
        this.tokens = new Tokens(settings.accessTokenLifetime, timers, seeded ? random : new SecureRandom());
        this.database = new Database(timers, this::isPlayer);
        this.accounts = new Accounts(this.tokens, this.sessions, this.database, ids, random, this.loop.clock());
        this.extensions = new Extensions(this.loop, this.activity);
        this.playbacks = new Playbacks(this.accounts, this.sessions, timers);
        this.chat = new Chat(this.sessions, timers, this::isPlayer, this::isInWorld, this.database::addMessage);
        this.host = new GameHost(game, timers, this.sessions, ids, random, limits, this.chat, this.database);
        this.worlds = new Worlds(this.host, this.activity, settings.binaryWire);
        this.matches = new Matches(this.host, this.activity, this.worlds);
        this.matchmaker = new Matchmaker(this.host, this.worlds, this.matches);
        this.router = newRouter(settings);
        this.network = new Network(this.loop, this.router::handle, newDispatcher(settings)::open);
        Duration delay = Objects.requireNonNullElse(settings.networkDelay, Duration.ZERO);
        this.virtual = (this.loop instanceof VirtualLoop time) ? new VirtualNetwork(this.network, time, delay) : null;
        this.tcp = (this.loop instanceof ServerThread thread) ? new TcpServer(thread, this.network) : null;
    }

    private Router newRouter(Settings settings) {
        GameHost host = this.host;
        Router router = new Router(host.limits, this.tokens, this.accounts, this.activity, host.ids);
        boolean guests = settings.guestSignIn && host.game.admitsGuests();
        new CoreRoutes(this.extensions).addTo(router);
        new AuthRoutes(this.accounts, this.tokens, this.activity, guests, host.game.registration()).addTo(router);
        new PlayerRoutes(this.accounts, this.loop.clock()).addTo(router);
        new EconomyRoutes(this.database).addTo(router);
        new StorageRoutes(this.database).addTo(router);
        new LeaderboardRoutes(this.database.leaderboards, this.loop.clock()).addTo(router);
        new MessageRoutes(this.database, this.chat).addTo(router);
        new OpsRoutes(
                        this.opsSecret,
                        this.accounts,
                        this.sessions,
                        this.matchmaker,
                        this.extensions,
                        host.timers,
                        this.database,
                        this.chat)
                .addTo(router);
        return router;
    }

    private Dispatcher newDispatcher(Settings settings) {
        Map<String, Consumer<Command>> commands = new HashMap<>();
        this.worlds.addTo(commands);
        this.matches.addTo(commands);
        this.chat.addTo(commands);
        this.matchmaker.addTo(commands);
        return new Dispatcher(
                this.host,
                this.activity,
                this.tokens,
                this.extensions,
                this.playbacks,
                this.worlds,
                commands,
                this::dropped,
                settings.idleTimeout,
                settings.binaryWire);
    }

    /** The matchmaker is not told, since a ticket outlasts its player's socket. */
    private void dropped(Session session) {
        this.worlds.dropped(session);
        this.matches.dropped(session);
        this.chat.dropped(session);
    }

    private boolean isPlayer(String id) {
        return this.accounts.get(id) != null;
    }

    private boolean isInWorld(String worldId, String playerId) {
        World world = this.worlds.get(worldId);
        return world != null && world.has(playerId);
    }

    /** From now on, looks for changed scripts as often as the real server does. */
    public void reloadChangedScripts() {
        this.host.timers.every(RELOAD_MILLIS, () -> {
            if (this.host.game.reload()) {
                // So that an error which the edit did not fix is logged again.
                this.host.failures.clear();
            }
        });
    }

    public synchronized void start() {
        if (isRunning()) {
            return;
        }
        if (this.tcp != null) {
            this.port = this.tcp.listen(this.port);
        }
        this.loop.run(this.matchmaker::start);
        this.network.startListening();
    }

    /** Stops as a crash would: only what the real server keeps in its database is left. */
    public synchronized void stop() {
        if (!isRunning()) {
            return;
        }

        this.loop.run(() -> {
            this.network.closeAll();
            this.matchmaker.clear();
            this.worlds.clear();
            this.matches.clear();
            this.host.limits.clear();
            this.chat.endChannels();
            this.database.leaderboards.stop();
        });
        if (this.tcp != null) {
            this.tcp.awaitPortFree();
        }
    }

    public synchronized void close() {
        stop();
        this.loop.close();
    }

    /** Undoes what one test did to a server that the next shares. */
    public void reset() {
        this.loop.run(() -> {
            this.router.clearStubs();
            this.playbacks.clear();
            this.sessions.worldFaults.clear();
            this.sessions.setAllSilent(false);
            this.network.setSilent(false);
            this.activity.clear();
            this.host.failures.clear();
            if (this.virtual != null) {
                this.virtual.restoreDelay();
            }
        });
    }

    public boolean isRunning() {
        return this.network.isListening();
    }

    public int port() {
        if (this.virtual != null) {
            throw new IllegalStateException("A server in virtual time has no port");
        }
        if (this.port == 0) {
            throw new IllegalStateException("The embedded Asobi server has no port until it is started");
        }
        return this.port;
    }

    public String url() {
        return "http://" + ((this.virtual != null) ? VirtualNetwork.HOST : TcpServer.HOST + ":" + port());
    }

    /** Returns the virtual network, for something that cannot be done in real time. */
    public VirtualNetwork virtual(String neededBy) {
        if (this.virtual == null) {
            throw new IllegalStateException(
                    neededBy + " needs virtual time: set virtualTime on the builder or on @EmbeddedAsobi");
        }
        return this.virtual;
    }
}
