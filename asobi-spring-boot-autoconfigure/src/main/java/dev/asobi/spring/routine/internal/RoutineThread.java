package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.support.internal.concurrent.Lane;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A routine's thread, which runs only while it has its client's lane. It gets the lane in one of two ways. A task on the
 * lane can run it and block until it parks, which keeps the task's steps in order. Or the lane is lent to it, which
 * blocks no thread and so suits the many wakings by timers.
 */
final class RoutineThread {

    private final ClientEnvironment environment;

    private final Lane lane;

    private volatile @Nullable Thread thread;

    /** What the lane's task blocks on, or {@code null} if the lane was lent. */
    private @Nullable CompletableFuture<Void> parked;

    private long heldSince;

    private long heldFor;

    RoutineThread(ClientEnvironment environment, Lane lane) {
        this.environment = environment;
        this.lane = lane;
    }

    /** Runs a body until it parks or exits. Called on the lane. */
    void start(Runnable body) {
        runUntilParked(() -> this.environment.workers().routines().execute(body));
    }

    /** Gives the thread the turn that it is parked for, and blocks until it parks again or exits. Called on the lane. */
    void resume(CompletableFuture<Void> turn) {
        runUntilParked(() -> turn.complete(null));
    }

    private void runUntilParked(Runnable go) {
        CompletableFuture<Void> parked = this.environment.newFuture();
        this.parked = parked;
        go.run();
        boolean wasInterrupted = false;
        while (!awaitUnlessInterrupted(parked)) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Gives the thread a turn after all that is on the lane, unless it has had that turn by then. Safe on any thread. */
    void wake(CompletableFuture<Void> turn) {
        this.lane.lend(() -> {
            if (!turn.complete(null)) {
                this.lane.giveBack();
            }
        });
    }

    /** Notes that the calling thread has the lane. */
    void enter() {
        this.thread = Thread.currentThread();
        this.heldSince = this.environment.scheduler().nanoTime();
    }

    /** Gives the lane up. */
    void leave() {
        this.heldFor = heldFor();
        CompletableFuture<Void> parked = this.parked;
        this.parked = null;
        if (parked != null) {
            parked.complete(null);
        } else {
            this.lane.giveBack();
        }
    }

    void exit() {
        this.thread = null;
        leave();
    }

    /** Blocks until a future completes, or returns {@code false} on an interrupt. */
    static boolean awaitUnlessInterrupted(CompletableFuture<Void> future) {
        try {
            future.get();
            return true;
        } catch (InterruptedException ex) {
            return false;
        } catch (ExecutionException ex) {
            throw new IllegalStateException(ex);
        }
    }

    /** Returns the nanoseconds for which the thread, which now has the lane, has had it in all. */
    long heldFor() {
        return this.heldFor + this.environment.scheduler().nanoTime() - this.heldSince;
    }

    boolean isCurrent() {
        return Thread.currentThread().equals(this.thread);
    }

    StackTraceElement[] stack() {
        Thread thread = this.thread;
        return (thread != null) ? thread.getStackTrace() : new StackTraceElement[0];
    }
}
