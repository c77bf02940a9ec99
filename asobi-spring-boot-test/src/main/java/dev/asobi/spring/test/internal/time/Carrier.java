package dev.asobi.spring.test.internal.time;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that runs a simulation's tasks when it has the turn. The simulation's lock guards its fields. */
final class Carrier extends Thread {

    private static final int PRUNE_EVERY = 256;

    final Simulation simulation;

    /** The futures that the current task has made, any of which it may be waiting for. */
    private final List<CompletableFuture<?>> createdFutures = new ArrayList<>();

    /** What ends its wait, while it is blocked in a task. */
    @Nullable
    Task resumption;

    /** Whether it is blocked on something that the simulation did not make, and so may wake without the turn. */
    boolean blockedExternally;

    /** An interrupt that came while it was blocked, kept until its turn. */
    boolean interruptPending;

    /** Set when it took too long, after which it is a thread like any other. */
    volatile boolean abandoned;

    Carrier(Simulation simulation, int number) {
        super("embedded-asobi-time-" + number);
        this.simulation = simulation;
        setDaemon(true);
    }

    @Override
    public void run() {
        this.simulation.runCarrier(this);
    }

    /** Takes effect in the order of the simulation's tasks, and not when the operating system gets round to it. */
    @Override
    public void interrupt() {
        if (!this.simulation.deferInterrupt(this)) {
            super.interrupt();
        }
    }

    void trackFuture(CompletableFuture<?> future) {
        this.createdFutures.add(future);
        if (this.createdFutures.size() % PRUNE_EVERY == 0) {
            this.createdFutures.removeIf(CompletableFuture::isDone);
        }
    }

    void forgetFutures() {
        this.createdFutures.clear();
    }

    /**
     * Returns the unfinished futures of its task, if it is parked on a plain future or a latch. That is how a wait for them
     * looks through {@code allOf} or a reactive library.
     */
    List<CompletableFuture<?>> awaitedIndirectly() {
        Object blocker = LockSupport.getBlocker(this);
        Class<?> owner = (blocker != null) ? blocker.getClass().getEnclosingClass() : null;
        boolean parked = owner == CountDownLatch.class
                || (owner == CompletableFuture.class
                        && blocker instanceof ForkJoinPool.ManagedBlocker waiter
                        && !waiter.isReleasable());
        return parked
                ? this.createdFutures.stream()
                        .filter(future -> !future.isDone())
                        .toList()
                : List.of();
    }
}
