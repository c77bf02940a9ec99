package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.game.Scripts;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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

    private final ServerThread thread = new ServerThread();

    /** Each connection has at most one handler running, so connections bound the threads. */
    private final ExecutorService workers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("embedded-asobi-handler", true));

    private final Map<String, Consumer<Command>> commands = new HashMap<>();

    private final Network network = new Network(this.thread.loop);

    private final Sessions sessions = new Sessions();

    private final Stubs stubs = new Stubs();

    private final Tampering tampering = new Tampering();

    private final Worlds worlds = new Worlds(this);

    private final Matches matches = new Matches(this);

    private final Matchmaker matchmaker = new Matchmaker(this);

    private final Chat chat = new Chat(this);

    private final Router router = new Router(this);

    private final Settings settings;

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

    public Backend(Settings settings) {
        this(settings, LoopTimers::new);
    }

    Backend(Settings settings, Function<EventLoop, Timers> clock) {
        this.settings = settings;
        this.port = settings.port();
        this.timers = clock.apply(this.thread.loop);
        this.ids = new Ids(this.timers, settings.random());
        this.accounts = new Accounts(this.ids, settings.random());
        this.scripts = new Scripts(settings.game(), settings.random(), this.timers::epochMillis, this.timers::now);
        this.ledger = new Ledger(settings.historySize());
        this.limits = new Limits(settings, this.timers);
        this.tokens = new Tokens(settings, this.timers);
        this.extensions = new Extensions(this.workers, this.thread.loop, this.ledger);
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
        ChannelFuture bound = call(() -> this.network.listen(this.port, () -> new HttpHandler(this, this.router)))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IllegalStateException(
                    "The embedded Asobi server cannot listen on " + Network.HOST + ":" + this.port, bound.cause());
        }
        this.port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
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
        this.thread.awaitSelect();
    }

    public synchronized void close() {
        stop();
        this.workers.shutdownNow();
        this.thread.close();
    }

    public boolean isRunning() {
        return this.running;
    }

    public int port() {
        if (this.port == 0) {
            throw new IllegalStateException("The embedded Asobi server has no port until it is started");
        }
        return this.port;
    }

    public String url() {
        return "http://" + Network.HOST + ":" + port();
    }

    public <T extends @Nullable Object> T call(Supplier<T> task) {
        return this.thread.call(task);
    }

    public void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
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

    RandomGenerator random() {
        return this.settings.random();
    }

    Ids ids() {
        return this.ids;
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
