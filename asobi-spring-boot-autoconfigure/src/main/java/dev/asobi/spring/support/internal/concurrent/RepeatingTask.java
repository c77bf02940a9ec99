package dev.asobi.spring.support.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A task that sets its own next timer, until it is cancelled. */
final class RepeatingTask extends CompletableFuture<Void> implements Runnable {

    private final Timers timers;

    private final Runnable task;

    private final long period;

    private long due;

    private @Nullable Future<?> timer;

    RepeatingTask(Timers timers, Runnable task, Duration first, Duration period) {
        this.timers = timers;
        this.task = task;
        this.period = period.toNanos();
        this.due = timers.nanoTime() + first.toNanos();
    }

    synchronized Future<?> start() {
        if (!isDone()) {
            this.timer = this.timers.schedule(this, Math.max(0, this.due - this.timers.nanoTime()));
            this.due += this.period;
        }
        return this;
    }

    @Override
    public void run() {
        if (!isDone()) {
            start();
            this.task.run();
        }
    }

    @Override
    public synchronized boolean cancel(boolean interrupt) {
        if (this.timer != null) {
            this.timer.cancel(false);
        }
        return super.cancel(interrupt);
    }
}
