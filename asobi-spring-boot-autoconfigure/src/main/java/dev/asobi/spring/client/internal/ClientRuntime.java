package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.Pacer;
import dev.asobi.spring.support.internal.QuietLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.LogFactory;

/** What an application's clients share, and the maker of them all. */
public final class ClientRuntime implements AutoCloseable {

    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(250);

    private final Map<String, ClientGroup> groups = new ConcurrentHashMap<>();

    private final Set<ManagedClient> started = ConcurrentHashMap.newKeySet();

    final ClientSettings settings;

    final ClientThreads threads;

    final AuthContext auth;

    final ConnectionContext connections;

    final Pacer resyncs;

    final ApplicationHooks hooks;

    /** Once set the timers are gone, so nothing may wait on them. */
    volatile boolean closed;

    public ClientRuntime(
            ClientSettings settings,
            ClientThreads threads,
            AuthContext auth,
            ConnectionContext connections,
            Pacer resyncs,
            ApplicationHooks hooks) {
        this.settings = settings;
        this.threads = threads;
        this.auth = auth;
        this.connections = connections;
        this.resyncs = resyncs;
        this.hooks = hooks;

        // One timer for everyone's slow checks, where one each would cost memory and wake-ups.
        threads.timer().repeat(() -> this.started.forEach(ManagedClient::sweep), SWEEP_INTERVAL, SWEEP_INTERVAL);
    }

    public ClientGroup group(String name) {
        return this.groups.computeIfAbsent(
                name,
                (key) -> new ClientGroup(
                        key,
                        this.hooks.observers().forGroup(key),
                        new QuietLog(LogFactory.getLog(AsobiClient.class)),
                        new CappedNames()));
    }

    public ManagedClient create(ClientSpec spec) {
        return new ManagedClient(spec, this);
    }

    /** Returns the clients that have a socket or are trying for one. */
    public List<ManagedClient> started() {
        return List.copyOf(this.started);
    }

    void started(ManagedClient client, boolean started) {
        if (started) {
            this.started.add(client);
        } else {
            this.started.remove(client);
        }
    }

    public ClientThreads threads() {
        return this.threads;
    }

    @Override
    public void close() {
        this.closed = true;
        started().forEach(ManagedClient::close);
    }
}
