package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.BotPool;
import dev.asobi.spring.fleet.internal.FleetPolicy;
import dev.asobi.spring.fleet.internal.LocalBots;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A running policy, which sends a fleet's idle bots to where the people are. It holds the bots that it has at work.
 * The server announces neither who waits nor who has left, so it polls once a second.
 *
 * <p>Every step runs on the lane of {@link LocalBots}, so subclasses need no locks. The decisions are in {@link
 * BotsNeeded} and {@link PeopleTracker}.
 */
abstract class Policy implements FleetPolicy.Running {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final Log logger = LogFactory.getLog(AsobiFleet.class);

    final LocalBots localBots;

    final ServedPlaces places;

    final BotPool pool;

    /** For the ops API, whose calls block. */
    final Executor blocking;

    private final PolicySpec spec;

    private final ClientGroup fleet;

    private final AtomicBoolean reconcileScheduled = new AtomicBoolean();

    private final Scheduler clock;

    private final ClientMeters.Policy meters;

    /** Set while it only watches the matches that its bots are finishing. */
    private volatile boolean stopping;

    private volatile boolean stopped;

    private volatile @Nullable Future<?> timer;

    Policy(PolicySpec spec, FleetPolicy.Context fleet) {
        this.spec = spec;
        this.fleet = fleet.group();
        this.pool = fleet.pool();
        this.localBots = fleet.localBots();
        this.clock = fleet.environment().scheduler();
        this.blocking = fleet.environment().workers().calls();
        this.places = new ServedPlaces(this, spec.mode());
        this.meters = this.fleet.meters().policy(spec.name());
    }

    /** Asks the server how things stand, and acts on the answer. */
    abstract void reconcile();

    /** Removes the listeners that it has given to bots. */
    void unsubscribe() {}

    /** Says whether a bot is in a match, which it finishes when the policy stops. */
    boolean isPlaying(Bot bot) {
        return !bot.client().whenMatchOver().isDone();
    }

    /** Starts polling. */
    final Policy start() {
        this.pool.reclaim();
        this.timer = this.clock.repeat(this::scheduleReconcile, INTERVAL, INTERVAL);
        return this;
    }

    @Override
    public final void stop() {
        this.stopping = true;
        // At once, so that no ticket is left on the server when the sockets close.
        this.pool.giveBack(
                this,
                bots().stream()
                        .filter((bot) -> bot.isHeldBy(this) && !isPlaying(bot))
                        .toList());
        if (bots().stream().noneMatch((bot) -> bot.isHeldBy(this))) {
            this.stopped = true;
            Objects.requireNonNull(this.timer).cancel(false);
            this.localBots.lane().execute(this::unsubscribe);
        }
    }

    private void scheduleReconcile() {
        if (this.reconcileScheduled.compareAndSet(false, true)) {
            run(() -> {
                this.reconcileScheduled.set(false);
                if (this.stopping) {
                    this.places.review();
                    this.places.recount();
                    stop();
                } else {
                    reconcile();
                }
            });
        }
    }

    long now() {
        return this.clock.nanoTime();
    }

    /** Returns all the fleet's bots. */
    List<Bot> bots() {
        return this.pool.bots();
    }

    /** Takes from {@code min} to {@code max} bots that have a join left, or none. */
    List<Bot> takeToJoin(int min, int max) {
        return this.stopping ? List.of() : this.pool.take(this, min, max, true, (bot) -> true);
    }

    /** Takes so many of the eligible bots, or none. */
    List<Bot> takeToQueue(int count, Predicate<Bot> eligible) {
        return this.stopping ? List.of() : this.pool.take(this, count, count, false, eligible);
    }

    int idleCount(Predicate<Bot> eligible) {
        return this.pool.idleCount(eligible);
    }

    void giveBack(Bot bot) {
        this.pool.giveBack(this, List.of(bot));
    }

    void coolDown(Bot bot) {
        this.pool.coolDown(bot);
    }

    /** Runs a step of the policy on its lane, unless it has stopped by then. */
    void run(Runnable step) {
        this.localBots.lane().execute(() -> {
            try {
                if (!this.stopped) {
                    step.run();
                }
            } catch (RuntimeException ex) {
                this.fleet.log().error(this.spec.name(), () -> this + " failed, and carries on", ex);
            }
        });
    }

    /** Continues on the policy's lane once a future completes. */
    <T> void when(CompletableFuture<T> future, Consumer<T> succeeded, Consumer<Throwable> failed) {
        future.whenComplete((value, failure) -> run(() -> {
            if (failure == null) {
                succeeded.accept(value);
            } else {
                failed.accept(AuthFailures.unwrap(failure));
            }
        }));
    }

    void served(int people, long waitNanos) {
        this.meters.served(people, waitNanos);
    }

    void unmet(int people) {
        if (this.stopping) {
            return;
        }
        this.meters.unmet(people);
        warn("too few", "has too few idle bots for the people who want them. Raise the fleet's size");
    }

    /** Warns that something could not be done, unless for a lost connection, which the clients report themselves. */
    void warn(String attempt, Throwable failure) {
        if (!(failure instanceof AsobiConnectionException)) {
            warn(attempt, "could not %s. %s".formatted(attempt, failure.getMessage()));
        }
    }

    void warn(String kind, String text) {
        this.fleet.log().warn(this.spec.name() + " " + kind, () -> this + " " + text);
    }

    void info(String text) {
        logger.info(this.fleet.log().prefix() + this + " " + text);
    }

    void warnOnce(String kind, String text) {
        this.fleet.log().warnOnce(this.spec.name() + " " + kind, () -> this + " " + text);
    }

    @Override
    public String toString() {
        return "Fleet %s (%s %s)".formatted(this.fleet.name(), this.spec.name(), LogText.of(this.spec.mode()));
    }
}
