package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.recorder.internal.FrameLoggers;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** What an application's clients share, and the maker of them all. */
public final class ServerRuntime implements ClientContext.Owner, AutoCloseable {

    private final Map<String, ClientGroup> groups = new ConcurrentHashMap<>();

    /** In the order of their starts, so that a seeded run stops them the same way each time. */
    private final Set<AsobiClient> started = new LinkedHashSet<>();

    /** The clients that an application's own bean might wrap. */
    private final Set<DefaultAsobiClient> wrappable = Collections.newSetFromMap(new WeakHashMap<>());

    private final ClientContext context;

    private final @Nullable FrameTaps taps;

    private volatile FrameLoggers loggers = FrameLoggers.NONE;

    private volatile boolean closed;

    public ServerRuntime(
            ClientSettings settings,
            ClientEnvironment environment,
            AuthContext auth,
            ConnectionContext connections,
            RateLimiter resyncs,
            ApplicationHooks hooks) {
        this.context = new ClientContext(
                settings,
                environment,
                auth,
                connections,
                resyncs,
                new HeapBudget(settings.maxTotalLaneSize()),
                hooks,
                this);
        this.taps = (hooks.taps() != null) ? new FrameTaps(hooks.taps(), hooks.unhandledFailures(), environment) : null;
    }

    public ClientGroup group(String name) {
        return this.groups.computeIfAbsent(
                name,
                (key) -> new ClientGroup(
                        key,
                        this.context.hooks().observers().forGroup(key),
                        new ThrottledLog(
                                LogFactory.getLog(AsobiClient.class),
                                environment().scheduler()),
                        new CappedNames()));
    }

    public DefaultAsobiClient create(ClientSpec spec) {
        DefaultAsobiClient client = new DefaultAsobiClient(spec, this.context);
        if (this.taps != null) {
            client.addTaps(this.taps.of(client));
        }
        if (!spec.group().isFleet()) {
            synchronized (this) {
                this.wrappable.add(client);
            }
        }
        return client;
    }

    /**
     * Finds the client that a bean is or decorates, which shows by having that client's lane or else its name.
     *
     * @return {@code null} for a mock, or any other stand-in
     */
    public @Nullable DefaultAsobiClient behind(AsobiClient bean) {
        if (bean instanceof DefaultAsobiClient client) {
            return client;
        }
        List<DefaultAsobiClient> clients;
        synchronized (this) {
            clients = List.copyOf(this.wrappable);
        }
        DefaultAsobiClient sameLane = only(clients, bean, AsobiClient::lane);
        return (sameLane != null) ? sameLane : only(clients, bean, AsobiClient::name);
    }

    private static @Nullable DefaultAsobiClient only(
            List<DefaultAsobiClient> clients, AsobiClient bean, Function<AsobiClient, Object> trait) {
        // A mock is left untouched, since its test may verify that nothing called it.
        if (clients.isEmpty() || bean.getClass().getName().contains("$MockitoMock$")) {
            return null;
        }
        try {
            Object shown = trait.apply(bean);
            List<DefaultAsobiClient> matches = clients.stream()
                    .filter((client) -> trait.apply(client).equals(shown))
                    .toList();
            return (matches.size() == 1) ? matches.get(0) : null;
        } catch (RuntimeException unimplemented) {
            return null;
        }
    }

    /** Returns the clients that have a socket or are trying for one. */
    public synchronized List<DefaultAsobiClient> started() {
        return this.started.stream().map(DefaultAsobiClient.class::cast).toList();
    }

    @Override
    public void started(AsobiClient client, boolean started) {
        synchronized (this) {
            if (started) {
                this.started.add(client);
            } else {
                this.started.remove(client);
            }
            this.context.laneBudget().setClients(this.started.size());
        }
        if (started) {
            chooseLog((DefaultAsobiClient) client);
        }
    }

    /** Sets whose frames are printed. */
    public void logFrames(FrameLoggers loggers) {
        if (!loggers.equals(this.loggers)) {
            this.loggers = loggers;
            started().forEach(this::chooseLog);
        }
    }

    private void chooseLog(DefaultAsobiClient client) {
        client.recorder().print(this.loggers.of(client.group(), client.name()));
    }

    @Override
    public boolean isClosed() {
        return this.closed;
    }

    /** Returns what paces the way in, by its name under {@code asobi.limits}. */
    public Map<String, RateLimiter> entryLines() {
        return Map.of(
                "logins",
                this.context.auth().logins(),
                "registrations",
                this.context.auth().registrations(),
                "connects",
                this.context.connections().connects());
    }

    public ClientEnvironment environment() {
        return this.context.environment();
    }

    @Override
    public void close() {
        if (this.closed) {
            return;
        }
        this.closed = true;
        started().forEach(DefaultAsobiClient::close);
        if (this.taps != null) {
            this.taps.awaitDelivery();
        }
    }
}
