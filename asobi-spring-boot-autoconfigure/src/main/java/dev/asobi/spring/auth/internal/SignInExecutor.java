package dev.asobi.spring.auth.internal;

import dev.asobi.spring.support.internal.concurrent.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the blocking steps of sign-ins a few at a time, so that a large fleet takes neither a thread nor a connection for
 * each bot, whatever the executor allows. A session has at most one step waiting.
 */
public final class SignInExecutor {

    /** No more than there are threads: a further drain loop would sit in the executor, holding its step, until another ended. */
    static final int MAX_RUNNING = Workers.SIGN_IN_THREADS;

    private final Executor executor;

    private final Deque<Runnable> urgent = new ArrayDeque<>();

    private final Deque<Runnable> ordinary = new ArrayDeque<>();

    private int running;

    public SignInExecutor(Executor executor) {
        this.executor = executor;
    }

    <T> CompletableFuture<T> submit(Supplier<T> step, boolean isUrgent) {
        return CompletableFuture.supplyAsync(step, (task) -> enqueue(task, isUrgent));
    }

    private void enqueue(Runnable task, boolean isUrgent) {
        synchronized (this) {
            if (this.running == MAX_RUNNING) {
                (isUrgent ? this.urgent : this.ordinary).add(task);
                return;
            }
            this.running++;
        }
        try {
            this.executor.execute(() -> drain(task));
        } catch (RejectedExecutionException ex) {
            synchronized (this) {
                this.running--;
            }
            throw ex;
        }
    }

    private void drain(Runnable head) {
        for (Runnable task = head; task != null; task = next()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = (this.urgent.isEmpty() ? this.ordinary : this.urgent).poll();
        if (task == null) {
            this.running--;
        }
        return task;
    }
}
