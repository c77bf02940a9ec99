package dev.asobi.spring.support.internal;

import java.time.Duration;
import java.util.concurrent.Future;

/** A clock and its timers. Tasks share one thread, so they must be brief and must not be a user's code. */
public interface Scheduler {

    long nanoTime();

    Future<?> schedule(Runnable task, long delayNanos);

    default Future<?> schedule(Runnable task, Duration delay) {
        return schedule(task, delay.toNanos());
    }
}
