package dev.asobi.spring.routine.internal;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one routine waits for, which only {@link #complete} may end. Its thread parks by itself: {@code get()} takes
 * several more frames, and a parked virtual thread keeps its frames on the heap.
 */
final class Turn extends CompletableFuture<Void> {

    private final Thread waiter = Thread.currentThread();

    private Turn() {}

    /** Returns a new turn for the calling thread, or the clock's own kind of future if it has one: virtual time must know who is waiting. */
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
}
