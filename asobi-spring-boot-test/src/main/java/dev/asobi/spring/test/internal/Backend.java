package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.game.Scripts;
import dev.asobi.spring.test.internal.time.Simulation;
import io.netty.channel.EventLoop;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The server's parts, and their life. The parts may be used only inside {@link #call} or {@link #run}, except for the
 * settings and the ledger.
 */
public final class Backend {

    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    private final Map<String, Consumer<Command>> commands = new HashMap<>();

    private final Network network = new Network();

    private final Sessions sessions = new Sessions();

    private final Stubs stubs = new Stubs();

    private final Tampering tampering = new Tampering();

    private final Worlds worlds = new Worlds(this);

    private final Matches matches = new Matches(this);

    private final Matchmaker matchmaker = new Matchmaker(this);

    private final Chat chat = new Chat(this);

    private final Router router = new Router(this);

    private final Settings settings;

    private final ServerLoop loop;

    private final @Nullable VirtualNetwork virtual;

    private final RandomGenerator clientRandom;

    private final Timers timers;

    private final Ids ids;

    private final Accounts accounts;

    private final Scripts scripts;

    private final Ledger ledger;

    private final Limits limits;

    private final Tokens tokens;

    private final Extensions extensions;

    private volatile int port;

    private volatile boolean running;

    public Backend(Settings settings, Timing timing) {
        this(settings, timing, LoopTimers::new);
    }

    Backend(Settings settings, Function<EventLoop, Timers> clock) {
        this(settings, Timing.of(false, null, null, null), clock);
    }

    private Backend(Settings settings, Timing timing, Function<EventLoop, Timers> clock) {
        if (timing.virtual()) {
            Simulation simulation = new Simulation(timing.blockingLimit());
            VirtualLoop loop = new VirtualLoop(simulation);
            this.loop = loop;
            this.virtual = new VirtualNetwork(this, loop, simulation, timing.networkDelay());
        } else {
            this.loop = new ServerThread(clock);
            this.virtual = null;
        }
        // Apart from the server's, so that what a client draws changes no id.
        this.clientRandom = new Random(settings.random().nextLong());
        this.settings = settings;
        this.port = settings.port();
        this.timers = this.loop.timers();
        this.ids = new Ids(this.timers, settings.random());
        this.accounts = new Accounts(this.ids, settings.random(), clock());
        this.scripts = new Scripts(settings.game(), settings.random(), this.timers::epochMillis, this.timers::now);
        this.ledger = new Ledger(settings.historySize());
        this.limits = new Limits(settings, this.timers);
        this.tokens =
                new Tokens(settings, this.timers, (timing.seed() != null) ? settings.random() : new SecureRandom());
        this.extensions = new Extensions(this.loop.workers(), this.loop, this.ledger);
        this.worlds.addTo(this.commands);
        this.matches.addTo(this.commands);
        this.matchmaker.addTo(this.commands);
        this.chat.addTo(this.commands);
        new CoreRoutes(this.extensions).addTo(this.router);
        new AuthRoutes(this).addTo(this.router);
        new PlayerRoutes(this).addTo(this.router);
        new OpsRoutes(this).addTo(this.router);
    }

    public synchronized void start() {
        if (this.running) {
            return;
        }
        this.port = this.loop.listen(this.port, this);
        run(this.matchmaker::start);
        this.running = true;
    }

    /** Stops as a crash would: only what the real server keeps in its database is left. */
    public synchronized void stop() {
        if (!this.running) {
            return;
        }
        this.running = false;
        run(() -> {
            this.network.closeAll();
            this.matchmaker.clear();
            this.worlds.clear();
            this.matches.clear();
            this.limits.clear();
        });
        this.loop.awaitPortFree();
    }

    public synchronized void close() {
        stop();
        this.loop.close();
    }

    public boolean isRunning() {
        return this.running;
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
        return "http://" + ((this.virtual != null) ? VirtualNetwork.HOST : ServerThread.HOST + ":" + port());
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

    void dropped(Session session) {
        this.sessions.remove(session);
        this.worlds.dropped(session);
        this.matches.dropped(session);
        this.chat.dropped(session);
    }

    void erase(Account account) {
        this.accounts.remove(account);
        this.tokens.expireAll(account.id::equals);
        this.sessions.of(account.id).forEach(session -> session.link.close(1000, ""));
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

    public Ledger ledger() {
        return this.ledger;
    }

    public Network network() {
        return this.network;
    }

    public Accounts accounts() {
        return this.accounts;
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

    public Stubs stubs() {
        return this.stubs;
    }

    public Tampering tampering() {
        return this.tampering;
    }

    public Scripts scripts() {
        return this.scripts;
    }

    Game game() {
        return this.settings.game();
    }

    public RandomGenerator random() {
        return this.settings.random();
    }

    Ids ids() {
        return this.ids;
    }

    ServerLoop loop() {
        return this.loop;
    }

    Router router() {
        return this.router;
    }

    Timers timers() {
        return this.timers;
    }

    Limits limits() {
        return this.limits;
    }

    Map<String, Consumer<Command>> commands() {
        return this.commands;
    }
}
