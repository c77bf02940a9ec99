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
final class SignInWork {

    /** A loop beyond the threads would hold its step until the others had run out of work. */
    static final int MAX_RUNNING = Workers.SIGN_IN_THREADS;

    private final Executor executor;

    private final Deque<Runnable> first = new ArrayDeque<>();

    private final Deque<Runnable> ordinary = new ArrayDeque<>();

    private int running;

    SignInWork(Executor executor) {
        this.executor = executor;
    }

    <T> CompletableFuture<T> submit(Supplier<T> step, boolean ahead) {
        return CompletableFuture.supplyAsync(step, (task) -> enqueue(task, ahead));
    }

    private void enqueue(Runnable task, boolean ahead) {
        synchronized (this) {
            if (this.running == MAX_RUNNING) {
                (ahead ? this.first : this.ordinary).add(task);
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
        Runnable task = (this.first.isEmpty() ? this.ordinary : this.first).poll();
        if (task == null) {
            this.running--;
        }
        return task;
    }
}
