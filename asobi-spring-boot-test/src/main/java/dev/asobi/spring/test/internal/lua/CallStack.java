package dev.asobi.spring.test.internal.lua;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a script recurse as deeply as on Asobi, which is further than an ordinary thread's stack allows. Deep calls move
 * to a thread with a large stack while the calling thread waits, so only one of the two ever runs.
 */
final class CallStack {

    private static final int DEPTH_ON_CALLING_THREAD = 120;

    /** Only the part that is used takes memory, and it is freed when the thread has been idle for a second. */
    private static final long STACK_BYTES = 512L << 20;

    private static final Executor THREADS =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), (task) -> {
                Thread thread = new Thread(null, task, "asobi-lua-recursion", STACK_BYTES);
                thread.setDaemon(true);
                return thread;
            });

    /** What the waiting thread is asked to run, while a call is on the other one. */
    private @Nullable BlockingQueue<Runnable> requests;

    private int depth;

    Object[] call(LuaVm vm, LuaFunction function, Object[] args) {
        try {
            return (++this.depth == DEPTH_ON_CALLING_THREAD)
                    ? onLargeStack(() -> function.body.call(vm, args))
                    : function.body.call(vm, args);
        } finally {
            this.depth--;
        }
    }

    <T> T onCallingThread(Supplier<T> task) {
        return (this.requests != null) ? join(CompletableFuture.supplyAsync(task, this.requests::add)) : task.get();
    }

    private Object[] onLargeStack(Supplier<Object[]> task) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        this.requests = queue;
        CompletableFuture<Object[]> result = CompletableFuture.supplyAsync(task, THREADS);
        CompletableFuture<Object[]> announced = result.whenComplete((values, failure) -> queue.add(() -> {}));
        boolean interrupted = false;
        while (!result.isDone()) {
            try {
                queue.take().run();
            } catch (InterruptedException ex) {
                // The budget ends the call soon, and it must not run on beside this thread.
                interrupted = true;
            }
        }
        this.requests = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return join(announced);
    }

    private static <T> T join(CompletableFuture<T> result) {
        try {
            return result.join();
        } catch (CompletionException ex) {
            if (ex.getCause() instanceof Error error) {
                throw error;
            }
            throw (ex.getCause() instanceof RuntimeException cause) ? cause : ex;
        }
    }
}
