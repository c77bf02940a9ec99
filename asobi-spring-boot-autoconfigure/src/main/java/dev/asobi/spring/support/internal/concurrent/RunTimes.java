package dev.asobi.spring.support.internal.concurrent;

import java.util.concurrent.TimeUnit;

/**
 * Decides from its recent run times whether one kind of the application's code is quick enough for a socket's thread. It
 * keeps a debt, which each run raises by its time and lowers by an allowance. Threads may lose each other's updates,
 * which only delays a decision.
 */
public final class RunTimes {

    /** Code that takes longer than this on average gains little from saving a hand-off, and could use another core. */
    private static final long ALLOWANCE = TimeUnit.MICROSECONDS.toNanos(200);

    /** One pause of the collector must not make quick code look slow. */
    private static final long MAX_CHARGE = TimeUnit.MILLISECONDS.toNanos(4);

    private static final long LIMIT = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long MAX_DEBT = 5 * LIMIT;

    private static final int MAX_DOUBLINGS = 24;

    private final boolean mayRunOnLoop;

    /** New code starts above the limit, and so has to show itself quick first. */
    private volatile long debt = LIMIT + 32 * ALLOWANCE;

    private int stalls;

    /** With {@code mayRunOnLoop} false, the code never counts as quick. */
    public RunTimes(boolean mayRunOnLoop) {
        this.mayRunOnLoop = mayRunOnLoop;
    }

    public boolean isQuick() {
        return this.mayRunOnLoop && this.debt < LIMIT;
    }

    public void record(long nanos) {
        long before = this.debt;
        long after = Math.max(0, before + Math.min(nanos, MAX_CHARGE) - ALLOWANCE);
        if (after < before || (after > before && before < MAX_DEBT)) {
            this.debt = after;
        }
    }

    /** Notes that a run has held up a socket's thread. Each time, it takes twice as many quick runs to get back there. */
    public synchronized void recordStall() {
        this.debt = (10 * MAX_DEBT) << Math.min(this.stalls++, MAX_DOUBLINGS);
    }
}
