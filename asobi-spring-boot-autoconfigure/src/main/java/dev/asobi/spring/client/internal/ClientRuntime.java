package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.LogText;
import dev.asobi.spring.support.internal.Pacer;
import dev.asobi.spring.support.internal.QuietLog;
import dev.asobi.spring.support.internal.ServerAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.LogFactory;

/** What an application's clients share, and the maker of them all. */
public final class ClientRuntime implements AsobiClientFactory, AutoCloseable {

    private static final Duration SWEEP_INTERVAL = Duration.ofMillis(250);

    private final Map<String, ClientGroup> groups = new ConcurrentHashMap<>();

    private final Set<ManagedClient> started = ConcurrentHashMap.newKeySet();

    private final AtomicLong made = new AtomicLong();

    final ClientSettings settings;

    final ClientThreads threads;

    final AuthContext auth;

    final ConnectionContext connections;

    final Pacer resyncs;

    final ApplicationHooks hooks;

    private final JoinPlan nowhere;

    public ClientRuntime(
            ClientSettings settings,
            ClientThreads threads,
            AuthContext auth,
            ConnectionContext connections,
            Pacer resyncs,
            ApplicationHooks hooks,
            Duration resumeWait) {
        this.settings = settings;
        this.threads = threads;
        this.auth = auth;
        this.connections = connections;
        this.resyncs = resyncs;
        this.hooks = hooks;
        this.nowhere = new JoinPlan(null, List.of(), resumeWait);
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

    @Override
    public AsobiClient create(AsobiCredentials credentials) {
        return create(nextName(), () -> credentials);
    }

    @Override
    public AsobiClient create(String name, AsobiCredentialsProvider credentials) {
        return create(new ClientSpec(LogText.of(name), group(ClientGroup.DEFAULT), credentials, this.nowhere, true));
    }

    @Override
    public AsobiClient createHttpOnly(AsobiCredentials credentials) {
        return create(new ClientSpec(nextName(), group(ClientGroup.DEFAULT), () -> credentials, this.nowhere, false));
    }

    private String nextName() {
        return "client-" + this.made.incrementAndGet();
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

    public ServerAddress server() {
        return this.auth.server();
    }

    @Override
    public void close() {
        started().forEach(ManagedClient::close);
    }
}
