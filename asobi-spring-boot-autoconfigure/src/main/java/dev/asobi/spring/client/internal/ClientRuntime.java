package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.Pacer;
import dev.asobi.spring.support.internal.QuietLog;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;

/** What an application's clients share, and the maker of them all. */
public final class ClientRuntime implements ClientContext.Owner, AutoCloseable {

    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(250);

    private final Map<String, ClientGroup> groups = new ConcurrentHashMap<>();

    /** In the order of their starts, so that a seeded run stops them the same way each time. */
    private final Set<AsobiClient> started = new LinkedHashSet<>();

    private final ClientContext context;

    private volatile boolean closed;

    public ClientRuntime(
            ClientSettings settings,
            ClientEnvironment environment,
            AuthContext auth,
            ConnectionContext connections,
            Pacer resyncs,
            ApplicationHooks hooks) {
        this.context = new ClientContext(settings, environment, auth, connections, resyncs, hooks, this);

        // One timer for everyone's slow checks, where one each would cost memory and wake-ups.
        environment.scheduler().repeat(() -> started().forEach(ManagedClient::sweep), SWEEP_INTERVAL, SWEEP_INTERVAL);
    }

    public ClientGroup group(String name) {
        return this.groups.computeIfAbsent(
                name,
                (key) -> new ClientGroup(
                        key,
                        this.context.hooks().observers().forGroup(key),
                        new QuietLog(
                                LogFactory.getLog(AsobiClient.class),
                                environment().scheduler()),
                        new CappedNames()));
    }

    public ManagedClient create(ClientSpec spec) {
        return new ManagedClient(spec, this.context);
    }

    /** Returns the clients that have a socket or are trying for one. */
    public synchronized List<ManagedClient> started() {
        return this.started.stream().map(ManagedClient.class::cast).toList();
    }

    @Override
    public synchronized void started(AsobiClient client, boolean started) {
        if (started) {
            this.started.add(client);
        } else {
            this.started.remove(client);
        }
    }

    @Override
    public boolean isClosed() {
        return this.closed;
    }

    public ClientEnvironment environment() {
        return this.context.environment();
    }

    @Override
    public void close() {
        this.closed = true;
        started().forEach(ManagedClient::close);
    }
}
