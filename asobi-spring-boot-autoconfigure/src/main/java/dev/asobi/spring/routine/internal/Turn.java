package dev.asobi.spring.routine.internal;

import dev.asobi.spring.support.internal.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one parked routine waits for, which only {@link #complete} may end. It parks the thread directly: the usual way
 * takes four more frames, and a parked virtual thread keeps its frames on the heap.
 */
final class Turn extends CompletableFuture<Void> {

    private volatile @Nullable Thread waiter;

    private Turn() {}

    /** Returns a new turn, or the clock's own kind of future if it has one: virtual time must know who is waiting. */
    static CompletableFuture<Void> on(Scheduler clock) {
        CompletableFuture<Void> future = clock.newFuture();
        return (future.getClass() == CompletableFuture.class) ? new Turn() : future;
    }

    @Override
    public boolean complete(@Nullable Void nothing) {
        boolean isFirst = super.complete(null);
        if (isFirst) {
            LockSupport.unpark(this.waiter);
        }
        return isFirst;
    }

    @Override
    public @Nullable Void get() throws InterruptedException {
        this.waiter = Thread.currentThread();
        while (!isDone()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            LockSupport.park(this);
        }
        return null;
    }
}
