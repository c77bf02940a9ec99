package dev.asobi.spring.routine;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.world.WorldView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The waits of a routine: a method that holds its bot's lane while it runs, and gives the lane up while it waits. The
 * bot's other code therefore runs only during these calls, and the bot needs no locks.
 *
 * <p>When the routine is cancelled, the wait that it is in throws an {@link Error}, and so does every later one. That
 * runs {@code finally} blocks and passes {@code catch (Exception ex)}. Code that catches {@link Throwable} must rethrow
 * it.
 *
 * <p>A condition is tested on the lane: at once, when the view or the match's state changes, after the bot's other code
 * has run, and at least once a second. It must be quick and must not wait. What it throws is thrown from the wait.
 *
 * <p>Only the method that was given this object may use it. Implemented by the library only.
 *
 * <p>A condition sees only the latest view, so use a listener or {@link #next} for something that lasts a single
 * tick. Every loop must wait somewhere. As a safeguard, once 32 calls of {@code until} or {@code unless} in a row
 * have not waited, each further one takes 100 ms. A routine that swallows its cancellation 1,000 times is reported
 * to the error handler and stopped where it is, and its thread is never released.
 *
 * <p>Blocking outside these methods, as in {@code future.join()}, freezes the whole bot. Before Java 24, a routine
 * that waits inside a {@code synchronized} block occupies a platform thread. The logging MDC holds the client's
 * name under {@code asobi.client}. Whatever a routine adds to the MDC lasts across its waits, and reaches the work
 * of {@code call}.
 */
public interface Routine {

    /**
     * {@return what the bot sees} That is the entities of the match's state once a match has started, and otherwise the
     * world. It stays the same until the next wait, and after a condition it is the view that met the condition.
     */
    WorldView view();

    /**
     * Waits for a while.
     *
     * @param time how long, of which the least is a millisecond
     */
    void sleep(Duration time);

    /**
     * Waits until the view meets a condition.
     *
     * @param condition what to wait for
     */
    void until(Predicate<? super WorldView> condition);

    /**
     * Waits a limited time until the view meets a condition.
     *
     * @param condition what to wait for
     * @param timeout how long to wait at most
     * @return whether the condition was met
     */
    boolean until(Predicate<? super WorldView> condition, Duration timeout);

    /** Like {@link #until(Predicate)}, for a condition on anything else, such as the match's state or the bot's fields. */
    default void until(BooleanSupplier condition) {
        until((view) -> condition.getAsBoolean());
    }

    /** Like {@link #until(Predicate, Duration)}, for a condition on anything else. */
    default boolean until(BooleanSupplier condition, Duration timeout) {
        return until((view) -> condition.getAsBoolean(), timeout);
    }

    /**
     * Runs some steps, and cancels them as soon as the view meets a condition. They do not start if it already does.
     *
     * @param condition what interrupts the steps
     * @param steps code that may use this routine's waits
     * @return whether the steps ran to their end
     */
    boolean unless(Predicate<? super WorldView> condition, Runnable steps);

    /** Like {@link #unless(Predicate, Runnable)}, for a condition on anything else. */
    default boolean unless(BooleanSupplier condition, Runnable steps) {
        return unless((view) -> condition.getAsBoolean(), steps);
    }

    /**
     * Waits for the next event on a topic. To catch the answer to something that you send, call {@link AsobiClient#next}
     * before sending, and {@link #await} its future. In a listener's conversation, this takes the next event of the same
     * sender or key, even one that has already come.
     *
     * @param <T> the type of the payload
     * @param topic as for a listener
     * @param payloadType the type of the payload
     * @return the payload
     */
    <T> T next(String topic, Class<T> payloadType);

    /** Like {@link #next(String, Class)}, but gives nothing if no event comes in time. */
    <T> Optional<T> next(String topic, Class<T> payloadType, Duration timeout);

    /**
     * Like {@link #next(String, Class, Duration)}, but passes over the events that a filter refuses. The filter runs on
     * the lane, and the rules of a condition apply to it.
     */
    <T> Optional<T> next(String topic, Class<T> payloadType, Predicate<? super T> filter, Duration timeout);

    /**
     * Waits for a future, and throws its failure as {@link #call(Callable)} does. Cancelling the routine leaves the
     * future alone.
     *
     * @param <T> the type of the result
     * @param future any future
     * @return its result
     */
    <T extends @Nullable Object> T await(CompletionStage<T> future);

    /**
     * Runs blocking work on another thread, and waits for it. The work is off the lane, so it must not touch the bot's
     * fields. Cancelling the routine interrupts it. What it throws is thrown here, a checked exception inside an
     * {@link java.lang.reflect.UndeclaredThrowableException}.
     *
     * @param <T> the type of the result
     * @param work what to run
     * @return its result
     */
    <T extends @Nullable Object> T call(Callable<T> work);

    /** Like {@link #call(Callable)}, for work that has no result. */
    @SuppressWarnings("overloads")
    default void call(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /**
     * Walks to a point with the game's {@link Locomotion}: round the walls if there is a {@link NavigationMap} bean, and
     * otherwise straight. Among several maps, a fleet uses the one whose name or qualifier is the fleet's name, or else
     * the primary one. The bot plans again when it is thrown off its path, and when the map changes across that path.
     *
     * <p>A walk takes at least one step's time, even if the bot is already there or there is no path, so a loop around
     * one never spins. It ends when the bot has come no nearer for {@link Locomotion#giveUpAfter()}. A bot that is
     * thrown back goes on from where it lands, unless that happens five times without its getting any further. When two
     * routines of one bot walk at once, the later walk goes first, and the earlier one continues afterwards.
     *
     * <p>The view lags behind input by a round trip. Each step therefore starts from the predicted position, if the
     * client has an open prediction, and otherwise from where the steps under way should bring the bot. It learns their
     * length from its first step, for which it waits. A player that keeps moving between inputs can be off by about a
     * step, so allow for that in the map's radius. A match applies the inputs of one tick in reverse order, so there a
     * walk repeats its {@link Locomotion#stop} input shortly afterwards.
     *
     * @param x the point's x
     * @param y the point's y
     * @return {@code true} once the server shows the bot there, or {@code false} if it makes no progress, and without a
     *     step if the map has no path
     */
    boolean moveTo(double x, double y);

    /**
     * Walks through some points in order, without slowing at them. To keep its speed, the bot rounds each point but the
     * last by up to half a step, where the map allows. The other rules of {@link #moveTo} apply.
     *
     * @param points where to go; with none, the bot has arrived
     * @return {@code true} once the server shows the bot at the last, or {@code false} if it makes no progress, and
     *     without a step if the map has no path to one of them
     */
    boolean moveAlong(List<Point> points);

    /**
     * Walks to an entity, wherever that goes, until the bot is near it. With a map, the far side of a wall is near only
     * if there is no way round.
     *
     * <p>The entity counts as gone once it has been out of view for a second. The other rules of {@link #moveTo}
     * apply.
     *
     * @param entityId the entity's id
     * @param within the distance that counts as near
     * @param timeout how long to try at most
     * @return {@code true} once the bot is near, or {@code false} if the time is up, the entity is gone from view, the
     *     bot makes no progress, or the map has no path to anywhere near
     */
    boolean follow(String entityId, double within, Duration timeout);

    /**
     * Walks away from an entity, wherever that goes. With a map, the bot makes for somewhere far enough that it can
     * reach, even if the way there leads past the entity. The other rules of {@link #follow} apply.
     *
     * @param entityId the entity's id
     * @param distance the distance that counts as safe, in a straight line
     * @param timeout how long to try at most
     * @return {@code true} once the bot is that far or the entity is gone from view, or {@code false} if the time is up,
     *     the bot makes no progress, or it is shut in and has gone as far as it can
     */
    boolean flee(String entityId, double distance, Duration timeout);

    /**
     * Keeps the bot at a point that moves, such as its place in a formation, or as near as the walls allow. It never
     * gives up, so end it with {@link #unless} or by giving no point. It returns at once if there is none at first, and
     * otherwise when there has been none for a second. The other rules of {@link #moveTo} apply.
     *
     * @param point asked at each step, and like a condition it must be quick and must not wait
     */
    void keepAt(Function<? super WorldView, Optional<Point>> point);
}
