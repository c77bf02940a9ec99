package dev.asobi.spring.support.internal.concurrent;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A thread pool that stays small while its tasks compute and grows only while they block. Its queue is bounded by its
 * callers: a lane is in it at most once, and a client has a limited number of requests.
 */
public final class ElasticPool implements Executor, AutoCloseable {

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(25);

    /** A thread in a native read looks runnable, so a task this many checks old counts as blocked whatever its state. */
    private static final int CHECKS_UNTIL_STUCK = 10;

    private static final int CHECKS_UNTIL_SHRINK = 200;

    private final Set<Worker> workers = ConcurrentHashMap.newKeySet();

    private final ThreadPoolExecutor executor;

    private final AtomicBoolean isCheckScheduled = new AtomicBoolean();

    private final Timers timers;

    private final int base;

    private final int max;

    private int checksWithSpare;

    public ElasticPool(String name, int base, int max, Timers timers) {
        this.timers = timers;
        this.base = Math.min(base, max);
        this.max = max;
        AtomicInteger numbers = new AtomicInteger();
        this.executor =
                new ThreadPoolExecutor(
                        this.base,
                        this.base,
                        0,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        (loop) -> new Worker(loop, name + numbers.incrementAndGet()),
                        // Futures must still complete once the application has closed.
                        (task, closed) -> CompletableFuture.runAsync(task)) {

                    @Override
                    protected void beforeExecute(Thread thread, Runnable task) {
                        ((Worker) thread).step++;
                    }

                    @Override
                    protected void afterExecute(Runnable task, @Nullable Throwable failure) {
                        ((Worker) Thread.currentThread()).step++;
                    }
                };
    }

    @Override
    public void execute(Runnable task) {
        this.executor.execute(task);
        scheduleCheck();
    }

    /** The checks go on only while tasks wait or the pool has grown, so that an idle pool wakes nothing. */
    private void scheduleCheck() {
        if (!this.isCheckScheduled.get() && this.isCheckScheduled.compareAndSet(false, true)) {
            // On a grid, so that the timer wakes once for all the pools.
            this.timers.schedule(this::check, CHECK_INTERVAL.toNanos() / 2, CHECK_INTERVAL.toNanos());
        }
    }

    private void check() {
        this.isCheckScheduled.set(false);
        if (!this.executor.isShutdown()) {
            resize();
            if (!this.executor.getQueue().isEmpty() || this.executor.getCorePoolSize() > this.base) {
                scheduleCheck();
            }
        }
    }

    private void resize() {
        int blocked = 0;
        for (Worker worker : this.workers) {
            blocked += worker.isBlocked() ? 1 : 0;
        }
        int size = this.executor.getCorePoolSize();
        int wanted = Math.min(this.max, this.base + blocked);
        this.checksWithSpare = (wanted < size) ? this.checksWithSpare + 1 : 0;
        if (wanted > size && !this.executor.getQueue().isEmpty()) {
            this.executor.setMaximumPoolSize(wanted);
            this.executor.setCorePoolSize(wanted);
        } else if (this.checksWithSpare >= CHECKS_UNTIL_SHRINK) {
            this.executor.setCorePoolSize(wanted);
            this.executor.setMaximumPoolSize(wanted);
        }
    }

    @Override
    public void close() {

        this.executor.shutdown();
        this.workers.forEach(Thread::interrupt);
    }

    private final class Worker extends Thread {

        /** Odd while in a task. Written by this thread alone. */
        private volatile int step;

        private int stepAtLastCheck;

        private int checksInStep;

        Worker(Runnable loop, String name) {
            super(loop, name);
            setDaemon(true);
        }

        @Override
        public void run() {
            ElasticPool.this.workers.add(this);
            try {
                super.run();
            } finally {
                ElasticPool.this.workers.remove(this);
            }
        }

        boolean isBlocked() {
            int current = this.step;
            this.checksInStep = (current == this.stepAtLastCheck) ? this.checksInStep + 1 : 0;
            this.stepAtLastCheck = current;
            if ((current & 1) == 0) {
                return false;
            }
            State state = getState();
            boolean waiting = (state == State.WAITING || state == State.TIMED_WAITING) && this.step == current;
            return waiting || this.checksInStep >= CHECKS_UNTIL_STUCK;
        }
    }
}
