package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiServer}. Its parts are supplied, since a context may have replaced any of them. */
public final class DefaultAsobiServer implements AsobiServer {

    private final AtomicBoolean closed = new AtomicBoolean();

    private final ServerAssembly assembly;

    private final Supplier<@Nullable AsobiClient> client;

    private final Supplier<AsobiClientFactory> clients;

    private final Supplier<AsobiFleets> fleets;

    private final Supplier<@Nullable AsobiOps> ops;

    private final Supplier<AsobiLifecycle> lifecycle;

    public DefaultAsobiServer(
            ServerAssembly assembly,
            Supplier<@Nullable AsobiClient> client,
            Supplier<AsobiClientFactory> clients,
            Supplier<AsobiFleets> fleets,
            Supplier<@Nullable AsobiOps> ops,
            Supplier<AsobiLifecycle> lifecycle) {
        this.assembly = assembly;
        this.client = client;
        this.clients = clients;
        this.fleets = fleets;
        this.ops = ops;
        this.lifecycle = lifecycle;
    }

    /** Builds every part now, for a server that no context holds. */
    static AsobiServer of(ServerAssembly assembly) {
        try {
            AsobiClient client = assembly.hasCredentials() ? assembly.newClient() : null;
            AsobiClientFactory clients = assembly.newClientFactory();
            AsobiFleets fleets = assembly.newFleets();
            AsobiOps ops = assembly.newOps();
            AsobiLifecycle lifecycle = assembly.newLifecycle(assembly.newDeployment(client, fleets), () -> true);
            return new DefaultAsobiServer(
                    assembly, () -> client, () -> clients, () -> fleets, () -> ops, () -> lifecycle);
        } catch (RuntimeException ex) {
            assembly.close();
            throw ex;
        }
    }

    @Override
    public String url() {
        return this.assembly.url();
    }

    @Override
    public AsobiClient client() {
        AsobiClient client = this.client.get();
        Assert.state(
                client != null,
                () -> this.assembly.localize(
                        "The service has no client of its own: set asobi.auth, or make one with clients()"));
        return client;
    }

    @Override
    public AsobiClientFactory clients() {
        return this.clients.get();
    }

    @Override
    public AsobiFleets fleets() {
        return this.fleets.get();
    }

    @Override
    public AsobiOps ops() {
        AsobiOps ops = this.ops.get();
        Assert.state(ops != null, () -> this.assembly.localize("There is no ops secret: set asobi.ops.secret"));
        return ops;
    }

    @Override
    public void start() {
        Assert.state(!this.closed.get(), () -> this + " has been closed");
        this.lifecycle.get().start();
    }

    @Override
    public void close() {
        if (this.closed.compareAndSet(false, true)) {
            this.lifecycle.get().stop(true);
            this.lifecycle.get().close();
            this.assembly.close();
        }
    }

    @Override
    public String toString() {
        return "AsobiServer " + url();
    }
}
