package dev.asobi.spring.support.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.Future;

/** A clock and its timers. Tasks share one thread, so they must be brief and must not be a user's code. */
public interface Timers {

    long nanoTime();

    Future<?> schedule(Runnable task, long delayNanos);

    /**
     * Schedules a task that may wait until the clock next reads a multiple of {@code gridNanos}, so that many clients'
     * timers share a wake-up. Virtual time has no wake-ups to save, and keeps to the exact delay.
     */
    default Future<?> schedule(Runnable task, long delayNanos, long gridNanos) {
        return schedule(task, delayNanos);
    }

    /** Repeats a task at a fixed rate, which keeps its phase however long each run takes. */
    default Future<?> repeat(Runnable task, Duration first, Duration period) {
        return new RepeatingTask(this, task, first, period).start();
    }
}
