package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownership;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;

/** Connects once the listeners are in place, and drains before it disconnects. It can be stopped and started again. */
public class AsobiLifecycle implements SmartLifecycle {

    /** Before the web server takes requests, and after it has finished them. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    private final Deployment deployment;

    private final @Nullable RegistryLocks locks;

    private final boolean awaitsStartup;

    private final ShutdownLimit shutdownLimit;

    /** {@code null} for a server from the builder, which cannot be started again. */
    private final @Nullable ConfigurableApplicationContext context;

    /** The clients that the last stop disconnected. */
    private volatile List<DefaultAsobiClient> toRestart = List.of();

    private volatile @Nullable CompletableFuture<Void> running;

    AsobiLifecycle(
            Deployment deployment,
            @Nullable RegistryLocks locks,
            boolean awaitsStartup,
            ShutdownLimit shutdownLimit,
            @Nullable ConfigurableApplicationContext context) {
        this.deployment = deployment;
        this.locks = locks;
        this.awaitsStartup = awaitsStartup;
        this.shutdownLimit = shutdownLimit;
        this.context = context;
    }

    @Override
    public void start() {
        if (isRunning()) {
            return;
        }
        setPhaseTimeout();
        List<DefaultAsobiFleet> fleets = DefaultAsobiFleets.managed(this.deployment.fleets());
        fleets.forEach(DefaultAsobiFleet::prepare);
        CompletableFuture<Void> running = new CompletableFuture<>();
        this.running = running;
        if (this.locks != null) {
            this.locks.start();
        }
        DefaultAsobiClient client = this.deployment.socketClient();
        if (client != null) {
            Ownership ownership =
                    this.deployment.runtime().ownerships().start(ClientGroup.DEFAULT, Ownership.Group.NONE);
            if (ownership != null) {
                client.joinGroup(ownership, 0, () -> false);
            }
            client.start();
        }
        this.toRestart.forEach(DefaultAsobiClient::start);
        this.toRestart = List.of();
        fleets.forEach(DefaultAsobiFleet::start);
        if (this.locks != null) {
            this.locks.fleetsStarted();
        }
        if (this.awaitsStartup) {
            try {
                new StartupWait(this.deployment).await();
            } catch (RuntimeException ex) {
                stop(true);
                throw ex;
            }
        }
        if (this.deployment.hasSockets()) {
            SystemThreads.keepAliveUntil(running);
        }
    }

    /** Only Boot's own lifecycle processor reads the property. Any other could stop waiting, and close beans under a drain. */
    private void setPhaseTimeout() {
        if (this.context != null
                && this.shutdownLimit.waitsForMatches()
                && this.context.getBean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
                        instanceof DefaultLifecycleProcessor processor) {
            processor.setTimeoutForShutdownPhase(
                    PHASE, this.shutdownLimit.timeout().toMillis());
        }
    }

    @Override
    public void stop() {
        stop(this.context == null || this.context.isClosed());
    }

    /** Stops on a thread of its own, so that several servers share the one time limit. */
    @Override
    public void stop(Runnable callback) {
        Runnable stop = () -> {
            try {
                stop();
            } finally {
                callback.run();
            }
        };
        if (this.deployment.runtime().environment().scheduler() instanceof VirtualTime) {
            // There is one server, and its time moves only while the test's thread waits for it.
            stop.run();
        } else {
            SystemThreads.runOnce("asobi-shutdown", stop);
        }
    }

    /** Stops the clients. A final stop, which no start can follow, also retires the bots. */
    void stop(boolean isFinal) {
        CompletableFuture<Void> running = this.running;
        if (running == null) {
            return;
        }
        try {
            this.toRestart = new Shutdown(this.deployment, this.locks, this.shutdownLimit, isFinal).run();
        } finally {
            this.running = null;
            running.complete(null);
        }
    }

    /** Retires the bots of a context that was stopped before it was closed. */
    public void close() {
        new Shutdown(this.deployment, this.locks, this.shutdownLimit, true).retireBots();
    }

    @Override
    public boolean isRunning() {
        return this.running != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
