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

/** The one thread behind an application's timers, but for those that a {@link LoopThread} keeps. */
public final class TimerThread implements Scheduler, AutoCloseable {

    private static final Log logger = LogFactory.getLog(TimerThread.class);

    private final ScheduledThreadPoolExecutor executor =
            new ScheduledThreadPoolExecutor(1, daemons("asobi-timer-"), new ThreadPoolExecutor.DiscardPolicy());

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
    public Future<?> schedule(Runnable task, long delayNanos, long gridNanos) {
        long slack = Math.floorMod(-(nanoTime() + delayNanos), gridNanos);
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
}
