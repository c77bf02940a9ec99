package dev.asobi.spring.support.internal.concurrent;

import org.jspecify.annotations.Nullable;

/**
 * A run of work on one thread, whose lanes share a wake-up: at the end, and after every {@value #MAX_TASKS} tasks. Waking
 * a thread costs more than a typical listener does. A thread must not block while its batch is open.
 */
public final class Batch {

    /** A longer run wakes the pool on the way, or a backlog on the sockets would fill the lanes and the heap unheard. */
    private static final int MAX_TASKS = 64;

    private static final ThreadLocal<@Nullable Batch> CURRENT = new ThreadLocal<>();

    private @Nullable Runnable wake;

    private boolean isOpen;

    private int tasks;

    /** Opens the batch, which from then on belongs to the calling thread. */
    public void open() {
        CURRENT.set(this);
        this.isOpen = true;
    }

    public void close() {
        this.isOpen = false;
        wakeNow();
    }

    private void wakeNow() {
        this.tasks = 0;
        Runnable wake = this.wake;
        this.wake = null;
        if (wake != null) {
            wake.run();
        }
    }

    /** Counts a task that this thread has put on a lane. */
    static void countTask() {
        Batch batch = CURRENT.get();
        if (batch != null && batch.isOpen && ++batch.tasks == MAX_TASKS) {
            batch.wakeNow();
        }
    }

    /** Runs a pool's wake-up when this thread's batch ends or fills, or now if it has none. */
    static void atEnd(Runnable wake) {
        Batch batch = CURRENT.get();
        if (batch != null && batch.isOpen && (batch.wake == null || batch.wake == wake)) {
            batch.wake = wake;
        } else {
            wake.run();
        }
    }
}
