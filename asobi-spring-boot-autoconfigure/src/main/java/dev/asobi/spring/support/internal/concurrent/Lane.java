package dev.asobi.spring.support.internal.concurrent;

import java.util.Locale;
import java.util.Objects;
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

    private final Runnable drain = this::drain;

    private final String name;

    private final Executor pool;

    private final int capacity;

    private final long maxBytes;

    private final HeapBudget budget;

    private final HeapBudget.Account account;

    private final Scheduler clock;

    private @Nullable Entry head;

    private @Nullable Entry tail;

    private int count;

    /** Whether the last task that did not fit was over the shared budget, and not over this lane's own limits. */
    private volatile boolean limitedByBudget;

    private int shed;

    private boolean active;

    private long lastProgress;

    /** Creates a lane that shares no budget with others. */
    public Lane(String name, Executor pool, int capacity, long maxBytes, Scheduler clock) {
        this(name, pool, capacity, maxBytes, new HeapBudget(Long.MAX_VALUE), clock);
    }

    public Lane(String name, Executor pool, int capacity, long maxBytes, HeapBudget budget, Scheduler clock) {
        this.budget = budget;
        this.account = budget.newAccount();
        this.name = name;
        this.pool = pool;
        this.capacity = capacity;
        this.maxBytes = maxBytes;
        this.clock = clock;
    }

    /** Queues a task that holds nothing of any size. */
    public Outcome offer(Runnable task) {
        return offer(task, 0, null);
    }

    /**
     * Queues a task, at the cost of the oldest {@link Sheddable} ones if the lane is full. An empty lane takes a task of
     * any size.
     *
     * @param size the bytes that the task alone keeps alive
     * @param state what it keeps alive together with its neighbours
     */
    public Outcome offer(Runnable task, long size, @Nullable State state) {
        Outcome outcome = Outcome.QUEUED;
        boolean start;
        synchronized (this) {
            Entry offered = append(task, size, state);
            while (this.tail == offered && this.count > 1 && (isOverOwnLimits() || this.account.isOverLimit())) {
                this.limitedByBudget = !isOverOwnLimits();
                outcome = (removeSheddableOrLast() instanceof Sheddable) ? Outcome.SHED : Outcome.FULL;
            }
            start = activate();
        }
        if (start) {
            this.pool.execute(this.drain);
        }
        Batch.countTask();
        return outcome;
    }

    private boolean isOverOwnLimits() {
        return this.count > this.capacity || this.account.bytes() > this.maxBytes;
    }

    public HeapBudget budget() {
        return this.budget;
    }

    /** Returns how many tasks were shed since the last call. One large task can cost many small ones. */
    public synchronized int takeShed() {
        int shed = this.shed;
        this.shed = 0;
        return shed;
    }

    /** Says why the lane turns tasks away, and which properties would give it room. */
    public String whyFull() {
        if (this.limitedByBudget) {
            return this.budget.whyFull();
        }
        return String.format(
                Locale.ROOT,
                "the lane of %s is at its limit of %d events (asobi.lanes.capacity) or of %,d bytes (asobi.lanes.max-size)",
                this.name,
                this.capacity,
                this.maxBytes);
    }

    @Override
    public void execute(Runnable task) {
        if (offer(CallerContext.carry(named(task))) == Outcome.FULL) {
            throw new RejectedExecutionException("The task was refused: " + whyFull());
        }
    }

    /** A caller's context can bring the caller's whole MDC, in place of the lane's. */
    private Runnable named(Runnable task) {
        return () -> {
            MDC.put(MDC_KEY, this.name);
            task.run();
        };
    }

    /** Runs a task after all that is queued, even when the lane is full. For a client's few closing steps. */
    public CompletableFuture<Void> last(Runnable task) {
        return CompletableFuture.runAsync(task, this::force);
    }

    /** Queues a task even when the lane is full. The caller sees to it that such tasks are few. */
    public void force(Runnable task) {
        boolean start;
        synchronized (this) {
            append(task, 0, null);
            start = activate();
        }
        if (start) {
            this.pool.execute(this.drain);
        }
    }

    /**
     * Lends the lane to another thread after all that is queued, even when it is full. Nothing more runs on it until
     * {@link #giveBack()}. An idle lane is lent at once, on the caller's thread.
     */
    public void lend(Loan loan) {
        synchronized (this) {
            if (!activate()) {
                append(loan, 0, null);
                return;
            }
        }
        loan.run();
    }

    /** Ends a loan. */
    public void giveBack() {
        synchronized (this) {
            if (this.head == null) {
                this.active = false;
                return;
            }
        }
        this.pool.execute(this.drain);
    }

    /** Returns how many nanoseconds the lane has had work without finishing a task. */
    public synchronized long stuckFor(long now) {
        return this.active ? now - this.lastProgress : 0;
    }

    /** Returns whether the caller must start the lane. */
    private boolean activate() {
        if (this.active) {
            return false;
        }
        this.active = true;
        this.lastProgress = this.clock.nanoTime();
        return true;
    }

    private Entry append(Runnable task, long size, @Nullable State state) {
        Entry last = this.tail;
        Entry entry = new Entry(task, size, (state == null && last != null) ? last.state : state);
        this.count++;
        this.account.add(size);
        link(last, entry);
        this.tail = entry;
        return entry;
    }

    private Runnable removeSheddableOrLast() {
        Entry previous = null;
        Entry entry = Objects.requireNonNull(this.head);
        while (!(entry.task instanceof Sheddable) && entry.next != null) {
            previous = entry;
            entry = entry.next;
        }
        remove(previous, entry);
        this.shed += (entry.task instanceof Sheddable) ? 1 : 0;
        return entry.task;
    }

    private void remove(@Nullable Entry previous, Entry entry) {
        this.count--;
        this.account.add(-entry.size - entry.outdated);
        link(previous, entry.next);
        if (entry.next == null) {
            this.tail = previous;
        }
    }

    private void link(@Nullable Entry first, @Nullable Entry second) {
        if (first == null) {
            this.head = second;
            return;
        }
        first.next = second;
        long before = first.outdated;
        first.outdated = (first.state != null && second != null && second.state != null)
                ? first.state.bytesNotIn(second.state)
                : 0;
        this.account.add(first.outdated - before);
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
                if (task instanceof Loan) {
                    return;
                }
            }
        } finally {
            MDC.remove(MDC_KEY);
        }
        this.pool.execute(this.drain);
    }

    private synchronized @Nullable Runnable next() {
        Entry entry = this.head;
        this.active = entry != null;
        if (entry == null) {
            return null;
        }
        remove(null, entry);
        this.lastProgress = this.clock.nanoTime();
        return entry.task;
    }

    /** A task that a later one of its kind makes up for. */
    public interface Sheddable extends Runnable {}

    /** A task that only wakes the thread which borrows the lane. */
    public interface Loan extends Runnable {}

    /** One version of something large that changes bit by bit, as a world's view does. */
    public interface State {

        /** Returns the bytes of this version that a later one does not share. */
        long bytesNotIn(State later);
    }

    private static final class Entry {

        private final Runnable task;

        private final long size;

        private final @Nullable State state;

        /** The bytes of its state that the next entry's does not share. */
        private long outdated;

        private @Nullable Entry next;

        Entry(Runnable task, long size, @Nullable State state) {
            this.task = task;
            this.size = size;
            this.state = state;
        }
    }

    /** What became of an offer. */
    public enum Outcome {
        QUEUED,
        /** A sheddable task was lost: an older one, or the one offered. */
        SHED,
        /** The task was turned away. */
        FULL
    }
}
