package dev.asobi.spring.support.internal.concurrent;

import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The one thread behind every timer of an application. */
public final class TimerThread implements Scheduler, AutoCloseable {

    private static final Log logger = LogFactory.getLog(TimerThread.class);

    private static final long COALESCING_STEP = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MAX_IN_BATCH = 256;

    private final ScheduledThreadPoolExecutor executor = new BatchingExecutor();

    public TimerThread() {
        this.executor.setRemoveOnCancelPolicy(true);
    }

    public static ThreadFactory daemons(String prefix) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory(prefix);
        threads.setDaemon(true);
        return threads;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return this.executor.schedule(logged(task), delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public Future<?> scheduleRoughly(Runnable task, long delayNanos) {
        long slack =
                (delayNanos < 50 * COALESCING_STEP) ? 0 : Math.floorMod(-(nanoTime() + delayNanos), COALESCING_STEP);
        return schedule(task, Math.max(delayNanos, delayNanos + slack));
    }

    @Override
    public Instant instant() {
        return Instant.now();
    }

    // The executor would swallow the failure.
    private static Callable<@Nullable Void> logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException ex) {
                logger.error("An Asobi timer failed", ex);
            }
            return null;
        };
    }

    @Override
    public void close() {
        this.executor.shutdownNow();
    }

    /** Runs the timers that are due together as one {@link Batch}. */
    private static final class BatchingExecutor extends ScheduledThreadPoolExecutor {

        private final Batch batch = new Batch();

        BatchingExecutor() {
            super(1, daemons("asobi-timer-"), new ThreadPoolExecutor.DiscardPolicy());
        }

        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
            this.batch.open();
        }

        @Override
        protected void afterExecute(Runnable task, @Nullable Throwable failure) {
            // Taken here, since one that was only seen to be due could be cancelled, and leave the batch open.
            for (int ran = 1; ran < MAX_IN_BATCH; ran++) {
                Runnable due = getQueue().poll();
                if (due == null) {
                    break;
                }
                due.run();
            }
            this.batch.close();
        }
    }
}
