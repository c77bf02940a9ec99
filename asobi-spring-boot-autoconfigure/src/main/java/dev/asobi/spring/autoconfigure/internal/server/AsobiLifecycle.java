package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Connects once the listeners are in place, and drains before it disconnects. It can be stopped and started again. */
public class AsobiLifecycle implements SmartLifecycle {

    /** Before the web server takes requests, and after it has finished them. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(5);

    private static final Log logger = LogFactory.getLog(AsobiLifecycle.class);

    private final Deployment deployment;

    private final @Nullable StartupWait startupWait;

    /** Says whether a stop is final, and not one that a start may follow. */
    private final BooleanSupplier closing;

    /** The clients that the last stop disconnected. */
    private List<DefaultAsobiClient> toRestart = List.of();

    private volatile @Nullable CompletableFuture<Void> running;

    AsobiLifecycle(Deployment deployment, @Nullable StartupWait startupWait, BooleanSupplier closing) {
        this.deployment = deployment;
        this.startupWait = startupWait;
        this.closing = closing;
    }

    @Override
    public void start() {
        if (isRunning()) {
            return;
        }
        List<DefaultAsobiFleet> fleets = DefaultAsobiFleets.managed(this.deployment.fleets());
        fleets.forEach(DefaultAsobiFleet::prepare);
        CompletableFuture<Void> running = new CompletableFuture<>();
        this.running = running;
        DefaultAsobiClient client = this.deployment.socketClient();
        if (client != null) {
            client.start();
        }
        this.toRestart.forEach(DefaultAsobiClient::start);
        this.toRestart = List.of();
        fleets.forEach(DefaultAsobiFleet::start);
        if (this.startupWait != null) {
            try {
                this.startupWait.await();
            } catch (RuntimeException ex) {
                stop(true);
                throw ex;
            }
        }
        if (this.deployment.hasSockets()) {
            SystemThreads.keepAliveUntil(running);
        }
    }

    @Override
    public void stop() {
        stop(this.closing.getAsBoolean());
    }

    void stop(boolean isFinal) {
        CompletableFuture<Void> running = this.running;
        if (running == null) {
            return;
        }
        List<DefaultAsobiFleet> fleets = DefaultAsobiFleets.managed(this.deployment.fleets());
        fleets.forEach(DefaultAsobiFleet::stop);
        List<DefaultAsobiClient> clients = this.deployment.runtime().started().stream()
                .map(DefaultAsobiClient.class::cast)
                .toList();
        List<CompletableFuture<Void>> lanes = new ArrayList<>(
                clients.stream().map(DefaultAsobiClient::drainLane).toList());
        if (isFinal) {
            fleets.forEach((fleet) -> lanes.addAll(fleet.retire()));
        }
        boolean lanesDrained = await(lanes, "listeners");
        await(clients.stream().map(DefaultAsobiClient::drainSocket).toList(), "requests");
        clients.forEach(DefaultAsobiClient::disconnect);
        if (lanesDrained) {
            await(clients.stream().map(DefaultAsobiClient::drainLane).toList(), "listeners");
        }
        this.toRestart = clients;
        this.running = null;
        running.complete(null);
    }

    /** Retires the bots of a context that was stopped before it was closed. */
    public void close() {
        await(
                DefaultAsobiFleets.managed(this.deployment.fleets()).stream()
                        .flatMap((fleet) -> fleet.retire().stream())
                        .toList(),
                "destroy callbacks");
    }

    private boolean await(List<CompletableFuture<Void>> steps, String what) {
        this.deployment
                .runtime()
                .environment()
                .scheduler()
                .awaitDone(
                        CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new)), DRAIN_TIMEOUT.toNanos());
        long unfinished = steps.stream().filter((step) -> !step.isDone()).count();
        if (unfinished > 0) {
            logger.warn("Stopping although the %s of %d clients have not finished within %d s"
                    .formatted(what, unfinished, DRAIN_TIMEOUT.toSeconds()));
        }
        return unfinished == 0;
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
