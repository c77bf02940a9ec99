package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.recorder.internal.FrameLoggers;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import io.micrometer.observation.ObservationRegistry;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * All that the clients of one server share: the settings, the threads, sign-in and sockets, and the application's beans
 * that they report to. It also knows which clients are started, so that it can close them.
 */
public final class ServerRuntime implements AutoCloseable {

    /** The bean by which the test module fails a test when the application's code throws. */
    private static final String UNHANDLED_FAILURES = "asobiUnhandledFailures";

    private final Map<String, ClientGroup> groups = new ConcurrentHashMap<>();

    /** In the order of their starts, so that a seeded run stops them the same way each time. Each has its way to choose a frame logger. */
    private final Map<AsobiClient, Consumer<FrameLoggers>> started = new LinkedHashMap<>();

    /** The clients that an application's own bean might decorate. */
    private final Set<AsobiClient> decoratable = Collections.newSetFromMap(new WeakHashMap<>());

    private final ServerSettings settings;

    private final ClientEnvironment environment;

    private final AuthContext auth;

    private final ConnectionContext connections;

    private final ServerBeans beans;

    private final Consumer<AsobiStateEvent> publisher;

    private final RateLimiter resyncs;

    private final HeapBudget laneBudget;

    private final Ownerships ownerships;

    private final ObservationRegistry observations;

    private final ClientMeters.@Nullable Factory meters;

    private final SingletonSupplier<Optional<AsobiErrorHandler>> errorHandler;

    private final BiConsumer<String, Throwable> unhandledFailures;

    private final @Nullable FrameTaps taps;

    private volatile FrameLoggers loggers = FrameLoggers.NONE;

    private volatile Consumer<AsobiClient> initializer = (client) -> {};

    private volatile boolean closed;

    @SuppressWarnings("unchecked")
    public ServerRuntime(
            ServerSettings settings,
            ClientEnvironment environment,
            AuthContext auth,
            ConnectionContext connections,
            ServerBeans beans,
            Consumer<AsobiStateEvent> publisher) {
        this.settings = settings;
        this.environment = environment;
        this.auth = auth;
        this.connections = connections;
        this.beans = beans;
        this.publisher = publisher;
        this.resyncs = new RateLimiter(settings.limits().resyncs(), environment.scheduler());
        this.laneBudget = new HeapBudget(settings.maxTotalLaneSize());
        this.ownerships = new Ownerships(environment);
        this.observations = observations(beans);
        this.meters = beans.shared(ClientMeters.Factory.class);
        ListableBeanFactory factory = beans.factory();
        this.unhandledFailures = factory.containsBean(UNHANDLED_FAILURES)
                ? factory.getBean(UNHANDLED_FAILURES, BiConsumer.class)
                : (what, failure) -> {};
        // The error handler and the taps are looked up when first needed, so that they can themselves depend on a
        // client.
        this.errorHandler = SingletonSupplier.of(() -> Optional.ofNullable(beans.shared(AsobiErrorHandler.class)));
        this.taps = (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(factory, AsobiFrameTap.class).length > 0)
                ? new FrameTaps(
                        SingletonSupplier.of(() -> beans.allShared(AsobiFrameTap.class)),
                        this.unhandledFailures,
                        environment,
                        beans.logPrefix())
                : null;
    }

    /** Returns the application's registry, or one that does nothing. */
    public static ObservationRegistry observations(ServerBeans beans) {
        return beans.factory().getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP);
    }

    /** Returns what a fleet's bots, or the clients outside any fleet, share. */
    public ClientGroup group(String name) {
        return this.groups.computeIfAbsent(
                name,
                (key) -> new ClientGroup(
                        key,
                        (this.meters != null) ? this.meters.create(this.beans, key) : ClientMeters.OFF,
                        new ThrottledLog(
                                LogFactory.getLog(AsobiClient.class), this.environment.scheduler(), logPrefix()),
                        new CappedNames(),
                        this.environment.workers().hasVirtualLanes()));
    }

    public ServerBeans beans() {
        return this.beans;
    }

    /** Runs a step on each client that is created from now on, and on those outside any fleet that exist already. */
    public void setClientInitializer(Consumer<AsobiClient> initializer) {
        this.initializer = initializer;
        decoratable().forEach(initializer);
    }

    void initialize(AsobiClient client) {
        this.initializer.accept(client);
    }

    synchronized void addDecoratable(AsobiClient client) {
        this.decoratable.add(client);
    }

    synchronized List<AsobiClient> decoratable() {
        return List.copyOf(this.decoratable);
    }

    /** Returns the clients that have a socket or are trying for one. */
    public synchronized List<AsobiClient> started() {
        return List.copyOf(this.started.keySet());
    }

    /** Notes that a client has begun to try for a socket. It runs no user's code, so it can be called under the client's lock. */
    void clientStarted(AsobiClient client, Consumer<FrameLoggers> chooseLogger) {
        synchronized (this) {
            this.started.put(client, chooseLogger);
            this.laneBudget.setClients(this.started.size());
        }
        chooseLogger.accept(this.loggers);
    }

    synchronized void clientStopped(AsobiClient client) {
        this.started.remove(client);
        this.laneBudget.setClients(this.started.size());
    }

    /** Sets whose frames are logged. */
    public void logFrames(FrameLoggers loggers) {
        if (loggers.equals(this.loggers)) {
            return;
        }
        this.loggers = loggers;
        List<Consumer<FrameLoggers>> choosers;
        synchronized (this) {
            choosers = List.copyOf(this.started.values());
        }
        choosers.forEach((chooser) -> chooser.accept(loggers));
    }

    /** Returns the limits that a client passes before it is connected, by their names under {@code asobi.limits}. */
    public Map<String, RateLimiter> connectLimiters() {
        return Map.of(
                "logins",
                this.auth.logins(),
                "registrations",
                this.auth.registrations(),
                "connects",
                this.connections.connects());
    }

    public void publish(AsobiStateEvent event) {
        this.publisher.accept(event);
    }

    /** Returns the application's handler, or {@code null} if failures are to be logged. */
    public @Nullable AsobiErrorHandler errorHandler() {
        return this.errorHandler.obtain().orElse(null);
    }

    /** Fails the current test, if any, for a failure of the application's code that was only logged. */
    public void reportUnhandled(String what, Throwable failure) {
        this.unhandledFailures.accept(what, failure);
    }

    /** Returns the server's name. */
    public String name() {
        return this.beans.server();
    }

    public String logPrefix() {
        return this.beans.logPrefix();
    }

    public Ownerships ownerships() {
        return this.ownerships;
    }

    public ObservationRegistry observations() {
        return this.observations;
    }

    public ClientEnvironment environment() {
        return this.environment;
    }

    public ServerSettings settings() {
        return this.settings;
    }

    public AuthContext auth() {
        return this.auth;
    }

    ConnectionContext connections() {
        return this.connections;
    }

    RateLimiter resyncs() {
        return this.resyncs;
    }

    HeapBudget laneBudget() {
        return this.laneBudget;
    }

    ClientEvents tapsOf(AsobiClient client) {
        return (this.taps != null) ? this.taps.of(client) : ClientEvents.NONE;
    }

    /** Once this is true the timers are gone, so nothing may wait on them. */
    public boolean isClosed() {
        return this.closed;
    }

    @Override
    public void close() {
        if (this.closed) {
            return;
        }
        this.closed = true;
        started().forEach(AsobiClient::close);
        if (this.taps != null) {
            this.taps.awaitDelivery();
        }
    }
}
