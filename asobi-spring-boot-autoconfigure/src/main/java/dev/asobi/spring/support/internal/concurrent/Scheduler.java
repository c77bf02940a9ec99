package dev.asobi.spring.support.internal.concurrent;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The clocks, their timers, and the ways to wait. A thread may block only through this interface, since virtual time
 * moves on only when it sees that all wait.
 */
public interface Scheduler extends Timers {

    /** Returns the wall clock's time, which is for what is stored or shown and never for measuring. */
    Instant instant();

    default Future<?> schedule(Runnable task, Duration delay) {
        return schedule(task, delay.toNanos());
    }

    /** Schedules housekeeping, which may run up to 2% late so that many clients' timers fire together. */
    default Future<?> scheduleRoughly(Runnable task, long delayNanos) {
        long grid = TimeUnit.MILLISECONDS.toNanos(100);
        while (grid > 1 && grid > delayNanos / 50) {
            grid /= 10;
        }
        return schedule(task, delayNanos, grid);
    }

    /** Returns a future that a thread may block on. Every future that is handed to a user starts here. */
    default <T> CompletableFuture<T> newFuture() {
        return new CompletableFuture<>();
    }

    /** Blocks for the outcome of any future. */
    default <T> T await(CompletableFuture<T> future, long nanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        return future.get(nanos, TimeUnit.NANOSECONDS);
    }

    /** Blocks until a future has completed in any way, and says whether it did. An interrupt ends the wait and stays set. */
    default boolean awaitDone(CompletableFuture<?> future, long nanos) {
        try {
            await(future, nanos);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | CancellationException ex) {
            return true;
        } catch (TimeoutException ex) {
            return false;
        }
        return future.isDone();
    }

    /** Blocks for a while. An interrupt ends the wait and stays set. */
    default void pause(long nanos) {
        awaitDone(newFuture(), nanos);
    }

    /** Completes a future with {@code null} unless it completes in time. */
    default CompletableFuture<Void> atMost(CompletableFuture<Void> future, Duration time) {
        Future<?> timer = schedule(() -> future.complete(null), time);
        return future.whenComplete((value, failure) -> timer.cancel(false));
    }
}
