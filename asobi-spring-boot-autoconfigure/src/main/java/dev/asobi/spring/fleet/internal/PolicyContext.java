package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The bots that one policy has at work, and its ways to run, to wait and to report. */
final class PolicyContext {

    private static final Log logger = LogFactory.getLog(AsobiFleet.class);

    final BotPlaces botPlaces;

    final Listings listings;

    private final PolicySpec spec;

    private final ClientGroup fleet;

    private final Members members;

    private final BotPool pool;

    private final Scheduler clock;

    private final ClientMeters.Policy meters;

    private volatile boolean stopped;

    PolicyContext(
            PolicySpec spec, ClientGroup fleet, Members members, BotPool pool, BotPlaces botPlaces, Scheduler clock) {
        this.spec = spec;
        this.fleet = fleet;
        this.members = members;
        this.pool = pool;
        this.botPlaces = botPlaces;
        this.clock = clock;
        this.listings = new Listings(this, members, botPlaces);
        this.meters = fleet.meters().policy(spec.name());
    }

    long now() {
        return this.clock.nanoTime();
    }

    /** Returns all the fleet's bots. */
    List<Bot> bots() {
        return this.members.bots();
    }

    /** Takes from the least to the most bots that have a join left, or none. */
    List<Bot> takeToJoin(int least, int most) {
        return this.pool.take(this, least, most, true, (bot) -> true);
    }

    /** Takes so many of the eligible bots, or none. */
    List<Bot> takeToQueue(int count, Predicate<Bot> eligible) {
        return this.pool.take(this, count, count, false, eligible);
    }

    int idleCount(Predicate<Bot> eligible) {
        return this.pool.idleCount(eligible);
    }

    /** Says whether a bot is still the policy's, which it is not once it has left the fleet. */
    boolean has(Bot bot) {
        return bot.holder == this;
    }

    void giveBack(Bot bot) {
        this.pool.giveBack(this, List.of(bot));
    }

    void coolDown(Bot bot) {
        this.pool.coolDown(bot);
    }

    /** Runs a step of the policy on its lane, unless it has stopped by then. */
    void run(Runnable step) {
        this.botPlaces.lane().execute(() -> {
            try {
                if (!this.stopped) {
                    step.run();
                }
            } catch (RuntimeException ex) {
                this.fleet.log().error(this.spec.name(), () -> this + " failed, and carries on", ex);
            }
        });
    }

    <T> void when(CompletableFuture<T> future, Consumer<T> succeeded, Consumer<Throwable> failed) {
        future.whenComplete((value, failure) -> run(() -> {
            if (failure == null) {
                succeeded.accept(value);
            } else {
                failed.accept(
                        (failure instanceof CompletionException)
                                ? Objects.requireNonNullElse(failure.getCause(), failure)
                                : failure);
            }
        }));
    }

    void served(int people, long waitNanos) {
        this.meters.served(people, waitNanos);
    }

    void unmet(int people) {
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
        logger.info(this + " " + text);
    }

    void warnOnce(String kind, String text) {
        this.fleet.log().warnOnce(this.spec.name() + " " + kind, () -> this + " " + text);
    }

    /** Gives every bot back at once, so that no ticket is left on the server when the sockets close. */
    void stop() {
        this.stopped = true;
        this.pool.giveBack(this, this.members.bots());
    }

    @Override
    public String toString() {
        return "Fleet %s (%s %s)".formatted(this.fleet.name(), this.spec.name(), LogText.of(this.spec.mode()));
    }
}
