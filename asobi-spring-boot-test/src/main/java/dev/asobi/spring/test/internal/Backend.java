package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.game.CommonApi;
import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.match.Matches;
import dev.asobi.spring.test.internal.match.Matchmaker;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.net.OrderedSocket;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.net.SocketHandler;
import dev.asobi.spring.test.internal.net.TcpServer;
import dev.asobi.spring.test.internal.net.Transport;
import dev.asobi.spring.test.internal.net.VirtualNetwork;
import dev.asobi.spring.test.internal.net.WorldFaults;
import dev.asobi.spring.test.internal.puppet.PuppetSocket;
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
import dev.asobi.spring.test.internal.rest.Stubs;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.LoopTimers;
import dev.asobi.spring.test.internal.time.ServerLoop;
import dev.asobi.spring.test.internal.time.ServerThread;
import dev.asobi.spring.test.internal.time.Simulation;
import dev.asobi.spring.test.internal.time.TimeSettings;
import dev.asobi.spring.test.internal.time.Timers;
import dev.asobi.spring.test.internal.time.VirtualLoop;
import dev.asobi.spring.test.internal.world.Worlds;
import io.netty.channel.EventLoop;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Builds the server's parts, starts and stops them, and hands them to the public test API. No part knows of this class.
 * The parts may be used only inside {@link #call} or {@link #run}, except for the settings and the activity log.
 */
public final class Backend {

    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    private static final long RELOAD_MILLIS = 200;

    private final Network network;

    private final Sessions sessions = new Sessions();

    private final Stubs stubs;

    private final Database database;

    private final WorldFaults worldFaults = new WorldFaults();

    private final Worlds worlds;

    private final Matches matches;

    private final Matchmaker matchmaker;

    private final Chat chat;

    private final Playbacks playbacks;

    private final Settings settings;

    private final ServerLoop loop;

    private final @Nullable VirtualNetwork virtual;

    private final @Nullable TcpServer tcp;

    private final RandomGenerator clientRandom;

    private final Timers timers;

    private final Accounts accounts;

    private final GameHost scripts;

    private final ActivityLog activity;

    private final Limits limits;

    private final Tokens tokens;

    private final Extensions extensions;

    private volatile int port;

    public Backend(Settings settings, TimeSettings timing) {
        this(settings, timing, LoopTimers::new);
    }

    Backend(Settings settings, Function<EventLoop, Timers> clock) {
        this(settings, TimeSettings.of(false, null, null, null), clock);
    }

    private Backend(Settings settings, TimeSettings timing, Function<EventLoop, Timers> clock) {
        this.loop =
                timing.virtual() ? new VirtualLoop(new Simulation(timing.blockingLimit())) : new ServerThread(clock);
        // Apart from the server's, so that what a client draws changes no id.
        this.clientRandom = new Random(settings.random().nextLong());
        this.settings = settings;
        this.port = settings.port();
        this.timers = this.loop.timers();
        RandomGenerator random = settings.random();
        Game game = settings.game();
        Ids ids = new Ids(this.timers, random);
        this.activity = new ActivityLog(settings.historySize());
        this.limits = new Limits(settings.limits(), settings.addressLimits(), this.timers, this.activity);
        this.tokens = new Tokens(
                settings.accessTokenLifetime(), this.timers, (timing.seed() != null) ? random : new SecureRandom());
        this.stubs = new Stubs(this.loop);
        this.database = new Database(this.timers, (id) -> accounts().get(id) != null);
        this.accounts = new Accounts(this.tokens, this.sessions, this.database, ids, random, clock());
        this.extensions = new Extensions(this.loop.workers(), this.loop, this.activity);
        this.playbacks = new Playbacks(this.accounts, this.sessions, this.timers);
        this.chat = new Chat(
                this.sessions,
                this.timers,
                this.database::isPlayer,
                (world, player) -> worlds().isMember(world, player),
                this.database::addMessage);
        CommonApi api = new CommonApi(ids, this.sessions, this.chat, this.database);
        this.scripts = new GameHost(game, this.timers, this.sessions, ids, random, this.limits, api);
        this.worlds = new Worlds(this.scripts, this.activity, settings.binaryWire());
        this.matches = new Matches(this.scripts, this.activity, this.worlds);
        this.matchmaker = new Matchmaker(this.scripts, this.worlds, this.matches);
        this.network = new Network(this.loop, newRouter(ids)::handle, newSocketHandlers());
        this.virtual = (this.loop instanceof VirtualLoop time)
                ? new VirtualNetwork(this.network, time, timing.networkDelay())
                : null;
        this.tcp = (this.loop instanceof ServerThread thread) ? new TcpServer(thread, this.network) : null;
    }

    private Router newRouter(Ids ids) {
        Router router = new Router(this.stubs, this.limits, this.tokens, this.accounts, this.activity, ids);
        Game game = this.settings.game();
        boolean guests = this.settings.guestSignIn() && game.admitsGuests();
        new CoreRoutes(this.extensions).addTo(router);
        new AuthRoutes(this.accounts, this.tokens, this.activity, guests, game.registration()).addTo(router);
        new PlayerRoutes(this.accounts, clock()).addTo(router);
        new EconomyRoutes(this.database).addTo(router);
        new StorageRoutes(this.database).addTo(router);
        new LeaderboardRoutes(this.database.leaderboards, clock()).addTo(router);
        new MessageRoutes(this.database, this.chat).addTo(router);
        new OpsRoutes(
                        this.settings.opsSecret(),
                        this.accounts,
                        this.sessions,
                        this.matchmaker,
                        this.extensions,
                        this.timers,
                        this.database,
                        this.chat.channels())
                .addTo(router);
        return router;
    }

    private Function<Transport, SocketHandler> newSocketHandlers() {
        Dispatcher dispatcher = new Dispatcher(
                this.timers,
                this.tokens,
                this.sessions,
                this.activity,
                this.extensions,
                this.playbacks,
                this.worlds,
                this.worldFaults,
                this.settings.binaryWire());
        dispatcher.register(this.worlds::addTo, this.worlds::dropped);
        dispatcher.register(this.matches::addTo, this.matches::dropped);
        dispatcher.register(this.chat::addTo, this.chat::dropped);
        // A ticket outlasts its player's socket.
        dispatcher.register(this.matchmaker::addTo, (session) -> {});
        return (wire) -> {
            OrderedSocket link = new OrderedSocket(wire);
            return new SocketHandler(
                    link,
                    dispatcher.open(link),
                    this.timers,
                    this.sessions,
                    this.activity,
                    this.limits,
                    this.settings.idleTimeout());
        };
    }

    /** From now on, looks for changed scripts as often as the real server does. */
    public void reloadChangedScripts() {
        this.timers.every(RELOAD_MILLIS, () -> {
            if (this.settings.game().reload()) {
                // So that an error which the edit did not fix is logged again.
                this.scripts.failures.clear();
            }
        });
    }

    public PuppetSocket newPuppetSocket() {
        return new PuppetSocket(this.network, this.timers, this.settings.idleTimeout(), this.settings.historySize());
    }

    public synchronized void start() {
        if (isRunning()) {
            return;
        }
        if (this.tcp != null) {
            this.port = this.tcp.listen(this.port);
        }
        run(this.matchmaker::start);
        this.network.startListening();
    }

    /** Stops as a crash would: only what the real server keeps in its database is left. */
    public synchronized void stop() {
        if (!isRunning()) {
            return;
        }

        run(() -> {
            this.network.closeAll();
            this.matchmaker.clear();
            this.worlds.clear();
            this.matches.clear();
            this.limits.clear();
            this.chat.channels().clear();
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

    public <T extends @Nullable Object> T call(Supplier<T> task) {
        return this.loop.call(task);
    }

    public void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
    }

    /** Lets time pass, for a test. */
    public void sleep(long nanos) {
        try {
            this.loop.sleep(nanos);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for the embedded Asobi server", ex);
        }
    }

    /** Lets time pass until a condition holds, and says whether it did in time. */
    public boolean await(BooleanSupplier condition, Duration timeout) {
        long start = this.timers.now();
        while (!condition.getAsBoolean()) {
            long left = timeout.toMillis() - (this.timers.now() - start);
            if (left <= 0) {
                return false;
            }
            sleep(Math.min(CHECK_INTERVAL, TimeUnit.MILLISECONDS.toNanos(left)));
        }
        return true;
    }

    public Settings settings() {
        return this.settings;
    }

    public Clock clock() {
        return this.loop.clock();
    }

    /** Returns the random numbers of clients and of the test's own code, which are safe on any thread. */
    public RandomGenerator clientRandom() {
        return this.clientRandom;
    }

    /** Returns {@code null} in real time. */
    public @Nullable VirtualNetwork virtual() {
        return this.virtual;
    }

    /** Returns the virtual network, for something that cannot be done in real time. */
    public VirtualNetwork virtual(String neededBy) {
        if (this.virtual == null) {
            throw new IllegalStateException(
                    neededBy + " needs virtual time: set virtualTime on the builder or on @EmbeddedAsobi");
        }
        return this.virtual;
    }

    public ActivityLog activity() {
        return this.activity;
    }

    public Network network() {
        return this.network;
    }

    public Accounts accounts() {
        return this.accounts;
    }

    public Database database() {
        return this.database;
    }

    public Tokens tokens() {
        return this.tokens;
    }

    public Sessions sessions() {
        return this.sessions;
    }

    public Worlds worlds() {
        return this.worlds;
    }

    public Matches matches() {
        return this.matches;
    }

    public Matchmaker matchmaker() {
        return this.matchmaker;
    }

    public Chat chat() {
        return this.chat;
    }

    public Extensions extensions() {
        return this.extensions;
    }

    public Playbacks playbacks() {
        return this.playbacks;
    }

    public Stubs stubs() {
        return this.stubs;
    }

    public WorldFaults worldFaults() {
        return this.worldFaults;
    }

    public GameHost scripts() {
        return this.scripts;
    }

    public RandomGenerator random() {
        return this.settings.random();
    }
}
