package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownerships;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One stop of a server's clients. Each finishes its lease, its match and then its listeners' work. All stay connected
 * until the last has, since one client's listener may use another.
 */
final class Shutdown {

    /** The share of the time limit that another process has to take the idle players over. */
    private static final double HANDOVER_ENDS = 0.4;

    /** The share of the time limit after which work is cancelled. */
    private static final double WORK_ENDS = 0.8;

    /** The share by which the error handler must have had what was cancelled. */
    private static final double REPORTS_END = 0.92;

    /** The share by which the sockets are closed, so that Spring never has to give up waiting. */
    private static final double ALL_ENDS = 0.96;

    /** The most that is spent on destroy callbacks, or on requests that no listener waits for. */
    private static final Duration MAX_CLOSING_STEP = Duration.ofSeconds(5);

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private static final Log logger = LogFactory.getLog(AsobiLifecycle.class);

    private final Deployment deployment;

    private final @Nullable RegistryLocks locks;

    private final List<DefaultAsobiFleet> fleets;

    private final ShutdownLimit limit;

    private final boolean isFinal;

    private final Scheduler scheduler;

    private final long start;

    /** A lease can end long after this stop, and must not then drain a client that has been started again. */
    private volatile boolean isWaiting = true;

    /** @param isFinal whether no start can follow */
    Shutdown(Deployment deployment, @Nullable RegistryLocks locks, ShutdownLimit limit, boolean isFinal) {
        this.deployment = deployment;
        this.locks = locks;
        this.fleets = DefaultAsobiFleets.managed(deployment.fleets());
        this.limit = limit;
        this.isFinal = isFinal;
        this.scheduler = deployment.runtime().environment().scheduler();
        this.start = this.scheduler.nanoTime();
    }

    /** Blocks until the clients are disconnected, and returns them. */
    List<DefaultAsobiClient> run() {
        Ownerships ownerships = this.deployment.runtime().ownerships();
        CompletableFuture<Void> unlocked = (this.locks != null) ? this.locks.stop() : DONE;
        this.scheduler.awaitDone(CompletableFuture.allOf(unlocked, ownerships.handOver()), timeLeft(HANDOVER_ENDS));
        this.fleets.forEach(DefaultAsobiFleet::stop);
        if (!this.limit.waitsForMatches()) {
            this.fleets.forEach(DefaultAsobiFleet::recall);
        }
        boolean areLanesFree = finishWork();
        if (this.isFinal) {
            retireBots();
        }
        ownerships.close();
        List<DefaultAsobiClient> clients = started();
        awaitClosing(clients.stream().map(DefaultAsobiClient::drainSocket).toList(), "requests");
        clients.forEach(DefaultAsobiClient::disconnect);
        if (areLanesFree) {
            awaitClosing(clients.stream().map(DefaultAsobiClient::drainLane).toList(), "listeners");
        }
        return clients;
    }

    void retireBots() {
        awaitClosing(
                this.fleets.stream().flatMap((fleet) -> fleet.retire().stream()).toList(), "destroy callbacks");
    }

    /** Lets the clients finish, cancels what is left at the limit, and says whether all of it has ended. */
    private boolean finishWork() {
        Map<DefaultAsobiClient, CompletableFuture<Void>> work = new LinkedHashMap<>();
        this.fleets.forEach((fleet) ->
                fleet.members().forEach((bot) -> work.put(bot.client(), finish(bot.client(), bot.whenReleased()))));
        started().forEach((client) -> work.computeIfAbsent(client, (key) -> finish(client, DONE)));
        // A client that has lost its socket for good can still hold events.
        DefaultAsobiClient own = this.deployment.socketClient();
        if (own != null) {
            work.computeIfAbsent(own, (key) -> finish(own, DONE));
        }
        await(work.values(), timeLeft(WORK_ENDS));
        this.isWaiting = false;
        work.values().removeIf(CompletableFuture::isDone);
        if (work.isEmpty()) {
            return true;
        }
        logger.warn(this.deployment.runtime().logPrefix()
                + "Cancelling the listeners, matches and leases of %d clients, such as %s. To give them longer, raise %s"
                        .formatted(work.size(), work.keySet().iterator().next().name(), ShutdownLimit.PROPERTY));
        List<CompletableFuture<Void>> reports =
                work.keySet().stream().map((client) -> client.runner().cancel()).toList();
        this.fleets.forEach(DefaultAsobiFleet::recall);
        return awaitOrWarn(reports, timeLeft(REPORTS_END), "cancelled listeners and error reports");
    }

    private CompletableFuture<Void> finish(DefaultAsobiClient client, CompletableFuture<Void> released) {
        if (!this.limit.waitsForMatches()) {
            return client.drainLane();
        }
        CompletableFuture<Void> free = released.thenCompose((done) -> client.whenMatchOver());
        if (!free.isDone()) {
            // It listens until the process that is taking over has it, so that no event falls between the two.
            free = free.thenCompose((over) ->
                    this.scheduler.atMost(this.deployment.runtime().ownerships().handOver(), MAX_CLOSING_STEP));
        }
        return free.thenCompose((over) -> {
            if (!this.isWaiting) {
                return DONE;
            }
            CompletableFuture<Void> drained = client.drainLane();
            withdraw(client);
            // A queued listener may have asked for another match.
            return drained.thenRun(() -> withdraw(client));
        });
    }

    /**
     * Takes a drained client out of its queue and its match. Only a final stop does, since leaving also suspends the
     * client's configured {@code join}, which a restart needs.
     */
    private void withdraw(DefaultAsobiClient client) {
        if (this.isFinal) {
            for (AsobiPlace place : client.commitments()) {
                if (place.kind() == AsobiPlace.Kind.QUEUE) {
                    client.match().cancel();
                } else if (place.kind() == AsobiPlace.Kind.MATCH) {
                    client.match().leave();
                }
            }
        }
    }

    private List<DefaultAsobiClient> started() {
        return this.deployment.runtime().started().stream()
                .map(DefaultAsobiClient.class::cast)
                .toList();
    }

    private long timeLeft(double share) {
        return Math.max(0, (long) (this.limit.timeout().toNanos() * share) - (this.scheduler.nanoTime() - this.start));
    }

    private void awaitClosing(List<CompletableFuture<Void>> steps, String what) {
        awaitOrWarn(steps, Math.min(timeLeft(ALL_ENDS), MAX_CLOSING_STEP.toNanos()), what);
    }

    private boolean awaitOrWarn(List<CompletableFuture<Void>> steps, long nanos, String what) {
        await(steps, nanos);
        long unfinished = steps.stream().filter((step) -> !step.isDone()).count();
        if (unfinished > 0) {
            logger.warn(this.deployment.runtime().logPrefix()
                    + "Stopping although the %s of %d clients have not finished".formatted(what, unfinished));
        }
        return unfinished == 0;
    }

    private void await(Collection<CompletableFuture<Void>> steps, long nanos) {
        this.scheduler.awaitDone(CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new)), nanos);
    }
}
