package dev.asobi.spring.support.internal.concurrent;

import dev.asobi.spring.support.internal.concurrent.Backlog.Outcome;
import dev.asobi.spring.support.internal.concurrent.Backlog.State;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Runs one client's tasks one at a time, in order, on a shared pool. If a socket's thread finds the lane idle, it runs the
 * {@link Quick} tasks itself, since waking another thread costs more than they do.
 */
public final class Lane implements Executor {

    /** The logging context key that holds the client's name while its lane runs. */
    private static final String MDC_KEY = "asobi.client";

    /** The key that holds the server's name, if the application has several. */
    private static final String SERVER_MDC_KEY = "asobi.server";

    /** Tasks run before the thread is handed to another lane. */
    private static final int MAX_TASKS_PER_RUN = 32;

    private static final Log logger = LogFactory.getLog(Lane.class);

    private final Runnable drain = () -> drain(null, null);

    private final String name;

    private final @Nullable String server;

    private final Executor pool;

    private final Backlog<Runnable> tasks;

    private final HeapBudget budget;

    private final Scheduler clock;

    /** Whether a thread is running the lane, is about to, or has borrowed it. */
    private boolean active;

    /** Whether the lane is active only in that a socket's thread means to run it. */
    private boolean isWaitingForLoop;

    private long lastProgress;

    private volatile Timers timers;

    /** Creates a lane that shares no budget with others. */
    public Lane(String name, Executor pool, int capacity, long maxBytes, Scheduler clock) {
        this(name, null, pool, capacity, maxBytes, new HeapBudget(Long.MAX_VALUE), clock);
    }

    /** Creates a lane, whose server is {@code null} if the application has only one. */
    public Lane(
            String name,
            @Nullable String server,
            Executor pool,
            int capacity,
            long maxBytes,
            HeapBudget budget,
            Scheduler clock) {
        this.server = server;
        this.budget = budget;
        this.tasks = new Backlog<>(capacity, maxBytes, budget.newAccount(), Sheddable.class::isInstance);
        this.name = name;
        this.pool = pool;

        this.clock = clock;
        this.timers = clock;
    }

    /** Returns the timers for what this client does often. They are those of its socket's loop, if it has one. */
    public Timers timers() {
        return this.timers;
    }

    /** Notes that the calling thread reads this client's socket. */
    public void bindToCurrentLoop() {
        if (Thread.currentThread() instanceof LoopThread thread
                && !thread.timers().equals(this.timers)) {
            this.timers = thread.timers();
        }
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
        Outcome outcome;
        boolean start;
        synchronized (this) {
            outcome = this.tasks.offer(task, size, state);
            start = needsPool(task);
        }
        if (start) {
            this.pool.execute(this.drain);
        }

        return outcome;
    }

    /** Returns how many tasks were shed since the last call. One large task can cost many small ones. */
    public synchronized int takeShed() {
        return this.tasks.takeShed();
    }

    public synchronized int size() {
        return this.tasks.size();
    }

    /** Names the client, and its server, in this thread's logging context. */
    public void putLogContext() {
        MDC.put(MDC_KEY, this.name);
        if (this.server != null) {
            MDC.put(SERVER_MDC_KEY, this.server);
        }
    }

    /** Says whether this thread's logging context holds only what {@link #putLogContext()} puts there. */
    public boolean isOwnLogContext() {
        return ((this.server != null)
                        ? Map.of(MDC_KEY, this.name, SERVER_MDC_KEY, this.server)
                        : Map.of(MDC_KEY, this.name))
                .equals(MDC.getCopyOfContextMap());
    }

    public HeapBudget budget() {
        return this.budget;
    }

    /** Says why the lane turns tasks away, and which properties would give it room. */
    public synchronized String whyFull() {
        return this.tasks.whyFull("the lane of " + this.name + " is at its").get();
    }

    @Override
    public void execute(Runnable task) {
        if (offer(CallerContext.carry(withClientName(task))) == Outcome.FULL) {
            throw new RejectedExecutionException("The task was refused: " + whyFull());
        }
    }

    /** A caller's context can bring the caller's whole MDC, in place of the lane's. */
    private Runnable withClientName(Runnable task) {
        return () -> {
            putLogContext();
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
            this.tasks.add(task, 0);
            start = needsPool(task);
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
                this.tasks.add(loan, 0);
                return;
            }
        }
        loan.run();
    }

    /** Takes the waiting tasks of one type off the lane, and returns them in their order. */
    public synchronized <T extends Runnable> List<T> remove(Class<T> type) {
        List<T> removed = this.tasks.toList().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
        removed.forEach(this.tasks::remove);
        return removed;
    }

    /** Ends a loan. */
    public void giveBack() {
        synchronized (this) {
            if (this.tasks.isEmpty()) {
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

    /** Returns whether the caller, who has added a task, must start the lane on the pool. */
    private boolean needsPool(Runnable task) {
        if (activate()) {
            this.isWaitingForLoop =
                    isForLoop(task) && Thread.currentThread() instanceof LoopThread thread && thread.runLater(this);
            return !this.isWaitingForLoop;
        }
        // A backlog on the sockets would otherwise fill the lane before the loop has finished reading.
        if (this.isWaitingForLoop && (this.tasks.size() > MAX_TASKS_PER_RUN / 2 || this.tasks.isHalfFull())) {
            this.isWaitingForLoop = false;
            return true;
        }
        return false;
    }

    private static boolean isForLoop(Runnable task) {
        return (task instanceof Quick quick) ? quick.times().isQuick() : task instanceof Loan;
    }

    /** Runs the tasks up to the first that is not quick, unless the pool has taken the lane meanwhile. */
    public void runOnLoop(LoopThread thread) {
        synchronized (this) {
            if (!this.isWaitingForLoop) {
                return;
            }
            this.isWaitingForLoop = false;
        }
        drain(thread, null);
    }

    /** @param unfinished a task whose quick part has run */
    private void drain(@Nullable LoopThread loop, @Nullable Runnable unfinished) {
        Runnable rest;
        putLogContext();
        try {
            if (unfinished != null) {
                run(unfinished);
            }
            rest = runTasks(loop);
        } finally {
            MDC.remove(MDC_KEY);
            if (this.server != null) {
                MDC.remove(SERVER_MDC_KEY);
            }
        }
        if (rest != null) {
            this.pool.execute(rest);
        }
    }

    /** Returns what the pool is to go on with, if anything. */
    private @Nullable Runnable runTasks(@Nullable LoopThread loop) {
        for (int ran = 0; ran < MAX_TASKS_PER_RUN; ran++) {
            Runnable task;
            synchronized (this) {
                task = this.tasks.peek();
                if (loop != null && task != null && !isForLoop(task)) {
                    break;
                }
                this.active = task != null;
                if (task == null) {
                    return null;
                }
                this.tasks.poll();
                this.lastProgress = this.clock.nanoTime();
            }
            if (!(task instanceof Quick quick)) {
                run(task);
                if (task instanceof Loan) {
                    return null;
                }
            } else if (loop == null) {
                if (!runQuickPart(quick)) {
                    run(quick);
                }
            } else {
                loop.beginTask(quick);
                boolean isDone = runQuickPart(quick);
                if (!loop.endTask() || !isDone) {
                    return isDone ? this.drain : () -> drain(null, quick);
                }
            }
        }
        return this.drain;
    }

    private boolean runQuickPart(Quick task) {
        try {
            return task.runQuickPart();
        } catch (Throwable ex) {
            logFailure(ex);
            return true;
        } finally {
            task.times().record(this.clock.nanoTime() - this.lastProgress);
        }
    }

    private void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable ex) {
            logFailure(ex);
        }
    }

    private void logFailure(Throwable failure) {
        logger.error("A task on the lane of " + this.name + " failed", failure);
    }

    /**
     * A task that may run on a socket's thread, for as long as tasks of its kind prove quick. It must be safe to block in it
     * all the same.
     */
    public interface Quick extends Runnable {

        /** Returns {@code false} if there is more to do, for which {@link #run()} is called next, on the pool. */
        boolean runQuickPart();

        @Override
        default void run() {}

        /** Returns the record that it shares with the tasks of its kind. */
        RunTimes times();

        /** Hears, on another thread, that it has held up a socket's thread, which is still in it. */
        default void stalled(Thread thread) {}
    }

    /** A task that a later one of its kind makes up for. */
    public interface Sheddable extends Runnable {}

    /** A task that only wakes the thread which borrows the lane. */
    public interface Loan extends Runnable {}
}
