package dev.asobi.spring.support.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Runs one client's tasks one at a time, in order, on a shared pool. */
public final class Lane implements Executor {

    /** The logging context key that holds the client's name while its lane runs. */
    public static final String MDC_KEY = "asobi.client";

    /** Tasks run before the thread is handed to another lane. */
    private static final int BATCH = 32;

    private static final Log logger = LogFactory.getLog(Lane.class);

    private final Deque<Runnable> tasks = new ArrayDeque<>(4);

    private final Runnable drain = this::drain;

    private final String name;

    private final Executor pool;

    private final int capacity;

    private final Scheduler clock;

    private boolean active;

    private long lastProgress;

    public Lane(String name, Executor pool, int capacity, Scheduler clock) {
        this.name = name;
        this.pool = pool;
        this.capacity = capacity;
        this.clock = clock;
    }

    /** Queues a task, at the cost of the oldest {@link Sheddable} one if the lane is full. */
    public Outcome offer(Runnable task) {
        Outcome outcome = Outcome.QUEUED;
        synchronized (this) {
            if (this.tasks.size() >= this.capacity) {
                if (!shedOldest()) {
                    return (task instanceof Sheddable) ? Outcome.SHED : Outcome.FULL;
                }
                outcome = Outcome.SHED;
            }
            if (!enqueue(task)) {
                return outcome;
            }
        }
        this.pool.execute(this.drain);
        return outcome;
    }

    @Override
    public void execute(Runnable task) {
        if (offer(task) == Outcome.FULL) {
            throw new RejectedExecutionException(
                    "The lane of " + this.name + " already holds " + this.capacity + " tasks (asobi.lanes.capacity)");
        }
    }

    /** Runs a task after all that is queued, even when the lane is full. For a client's few closing steps. */
    public CompletableFuture<Void> last(Runnable task) {
        return CompletableFuture.runAsync(task, (step) -> {
            boolean start;
            synchronized (this) {
                start = enqueue(step);
            }
            if (start) {
                this.pool.execute(this.drain);
            }
        });
    }

    /** Returns how many nanoseconds the lane has had work without finishing a task. */
    public synchronized long stuckFor(long now) {
        return this.active ? now - this.lastProgress : 0;
    }

    private boolean enqueue(Runnable task) {
        this.tasks.add(task);
        if (this.active) {
            return false;
        }
        this.active = true;
        this.lastProgress = this.clock.nanoTime();
        return true;
    }

    private boolean shedOldest() {
        for (Iterator<Runnable> queued = this.tasks.iterator(); queued.hasNext(); ) {
            if (queued.next() instanceof Sheddable) {
                queued.remove();
                return true;
            }
        }
        return false;
    }

    private void drain() {
        MDC.put(MDC_KEY, this.name);
        try {
            for (int ran = 0; ran < BATCH; ran++) {
                Runnable task = next();
                if (task == null) {
                    return;
                }
                try {
                    task.run();
                } catch (Throwable ex) {
                    logger.error("A task on the lane of " + this.name + " failed", ex);
                }
            }
        } finally {
            MDC.remove(MDC_KEY);
        }
        this.pool.execute(this.drain);
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = this.tasks.poll();
        this.active = task != null;
        if (this.active) {
            this.lastProgress = this.clock.nanoTime();
        }
        return task;
    }

    /** A task that a later one of its kind makes up for. */
    public interface Sheddable extends Runnable {}

    /** What became of an offer. */
    public enum Outcome {
        QUEUED,
        /** A sheddable task was lost: an older one, or the one offered. */
        SHED,
        /** The task was turned away. */
        FULL
    }
}
