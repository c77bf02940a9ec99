package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiServer}. It looks its parts up as beans, since the application may have replaced any of them. */
record DefaultAsobiServer(
        String url,
        Supplier<@Nullable AsobiClient> ownClient,
        ServerBeans beans,
        Runnable closeFactory,
        AtomicBoolean closed)
        implements AsobiServer {

    @Override
    public AsobiClient client() {
        return require(
                this.ownClient.get(),
                "The service has no client of its own: set asobi.auth, or make one with clients()");
    }

    @Override
    public AsobiClientFactory clients() {
        return this.beans.require(AsobiClientFactory.class);
    }

    @Override
    public AsobiFleets fleets() {
        return this.beans.require(AsobiFleets.class);
    }

    @Override
    public AsobiOps ops() {
        return require(this.beans.own(AsobiOps.class), "There is no ops secret: set asobi.ops.secret");
    }

    @Override
    public void start() {
        Assert.state(!this.closed.get(), () -> this + " has been closed");
        lifecycle().start();
    }

    @Override
    public void close() {
        if (this.closed.compareAndSet(false, true)) {
            lifecycle().stop(true);
            lifecycle().close();
            this.closeFactory.run();
        }
    }

    private AsobiLifecycle lifecycle() {
        return this.beans.require(AsobiLifecycle.class);
    }

    private <T> T require(@Nullable T part, String whenMissing) {
        Assert.state(part != null, () -> this.beans.localize(whenMissing));
        return part;
    }

    @Override
    public String toString() {
        return "AsobiServer " + url();
    }
}
