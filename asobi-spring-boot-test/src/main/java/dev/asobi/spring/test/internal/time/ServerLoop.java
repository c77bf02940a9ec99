package dev.asobi.spring.test.internal.time;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the server's state is used, one task at a time, and the time in which that happens: real or virtual. */
public interface ServerLoop extends Executor {

    /** How often {@link #await} checks its condition. */
    long CHECK_INTERVAL_MILLIS = 10;

    /** Runs a task with the server's state to itself, from any thread, and waits for it. */
    <T extends @Nullable Object> T call(Supplier<T> task);

    default void run(Runnable task) {
        call(() -> {
            task.run();
            return true;
        });
    }

    /** Closes sockets, and waits for the task of its own in which the server then forgets them. */
    default void runAndSettle(Runnable task) {
        run(task);
        run(() -> {});
    }

    /** Returns where a test's handlers run, which may block. */
    Executor workers();

    /** Runs a test's handler on a worker, and completes as the server. */
    default <T> CompletableFuture<T> offload(Supplier<T> handler) {
        return CompletableFuture.supplyAsync(handler, workers()).whenCompleteAsync((result, failure) -> {}, this);
    }

    Timers timers();

    Clock clock();

    /** Lets time pass on behalf of a test. */
    void sleep(long nanos) throws InterruptedException;

    /** Like {@link #sleep}, but an interrupt fails the test. */
    default void pause(Duration time) {
        try {
            sleep(TimeUnit.NANOSECONDS.convert(time));
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while waiting for the embedded Asobi server", ex);
        }
    }

    /** Lets time pass until a condition holds, and says whether it did in time. */
    default boolean await(BooleanSupplier condition, Duration timeout) {
        long start = timers().now();
        while (!condition.getAsBoolean()) {
            long left = timeout.toMillis() - (timers().now() - start);
            if (left <= 0) {
                return false;
            }
            pause(Duration.ofMillis(Math.min(CHECK_INTERVAL_MILLIS, left)));
        }
        return true;
    }

    void close();
}
