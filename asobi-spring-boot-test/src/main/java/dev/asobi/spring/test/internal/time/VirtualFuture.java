package dev.asobi.spring.test.internal.time;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future whose waits, timeouts and asynchronous stages follow virtual time, as do those of the futures made from it. */
final class VirtualFuture<T> extends CompletableFuture<T> {

    private final Simulation simulation;

    VirtualFuture(Simulation simulation) {
        this.simulation = simulation;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return this.simulation.newFuture();
    }

    @Override
    public Executor defaultExecutor() {
        return this.simulation;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        this.simulation.await(this, TaskQueue.FOREVER);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        this.simulation.await(this, unit.toNanos(timeout));
        return super.get(0, unit);
    }

    @Override
    public T join() {
        boolean interrupted = false;
        try {
            while (!isDone()) {
                try {
                    this.simulation.await(this, TaskQueue.FOREVER);
                } catch (InterruptedException ex) {
                    interrupted = true;
                }
            }
            return super.join();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        return unlessDoneIn(unit.toNanos(timeout), () -> completeExceptionally(new TimeoutException()));
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        return unlessDoneIn(unit.toNanos(timeout), () -> complete(value));
    }

    private CompletableFuture<T> unlessDoneIn(long nanos, Runnable action) {
        Future<?> timer = this.simulation.schedule(action, nanos);
        whenComplete((value, failure) -> timer.cancel(false));
        return this;
    }
}
