package dev.asobi.spring.support.internal.concurrent;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** The real threads that all clients share. */
public final class SystemThreads implements AutoCloseable {

    private static final int DIAL_THREADS = 4;

    private static final int IDLE_SECONDS = 5;

    private final TimerThread timer = new TimerThread();

    private final List<Runnable> shutdowns = new ArrayList<>();

    private final Workers workers;

    public SystemThreads(int maxThreads, boolean virtual) {
        int cores = Runtime.getRuntime().availableProcessors();
        this.workers = new Workers(
                virtual
                        ? new VirtualThreadTaskExecutor("asobi-lane-")
                        : closeOnShutdown(new ElasticPool("asobi-lane-", cores, maxThreads, this.timer)),
                virtual
                        ? new VirtualThreadTaskExecutor("asobi-future-")
                        : closeOnShutdown(new ElasticPool("asobi-future-", 2, Math.max(2, maxThreads), this.timer)),
                virtual
                        ? new VirtualThreadTaskExecutor("asobi-call-")
                        : blocking("asobi-call-", Math.max(4, maxThreads)),
                // Each sign-in may wait for a call to the token store, which has a thread of its own.
                blocking("asobi-sign-in-", 2 * Workers.SIGN_IN_THREADS + Workers.MAX_OVERDUE_STORE_CALLS),
                blocking("asobi-dial-", DIAL_THREADS),
                threadPerTask("asobi-routine"),
                blocking("asobi-search-", Math.max(2, cores / 2)));
    }

    private static Executor threadPerTask(String name) {
        boolean isVirtual = Runtime.version().feature() >= 21;
        SimpleAsyncTaskExecutor executor = new SimpleAsyncTaskExecutor(name + "-") {
            @Override
            protected String nextThreadName() {
                // A virtual thread has no limit, and so many names would add up.
                return isVirtual ? name : super.nextThreadName();
            }
        };
        executor.setDaemon(true);
        if (isVirtual) {
            executor.setVirtualThreads(true);
        } else {
            executor.setConcurrencyLimit(Workers.MAX_ROUTINE_THREADS);
            executor.setRejectTasksWhenLimitReached(true);
        }
        return executor;
    }

    /** Returns a pool of a fixed size, for tasks of one kind, so that there is nothing to learn by watching them. */
    private Executor blocking(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                TimerThread.daemons(name),
                // Futures must still complete once the application has closed.
                (task, closed) -> CompletableFuture.runAsync(task));
        pool.allowCoreThreadTimeOut(true);
        this.shutdowns.add(() -> pool.shutdownNow().forEach(CompletableFuture::runAsync));
        return pool;
    }

    private Executor closeOnShutdown(ElasticPool pool) {
        this.shutdowns.add(pool::close);
        return pool;
    }

    /** Every other thread is a daemon, so a service with no web server would end with its main method. */
    public static void keepAliveUntil(CompletableFuture<?> stopped) {
        runOnce("asobi-keep-alive", stopped::join);
    }

    /** Runs a task on a new thread, which keeps the JVM running. */
    public static void runOnce(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(false);
        thread.start();
    }

    public Scheduler timer() {
        return this.timer;
    }

    public Workers workers() {
        return this.workers;
    }

    @Override
    public void close() {
        this.shutdowns.forEach(Runnable::run);
        this.timer.close();
    }
}
