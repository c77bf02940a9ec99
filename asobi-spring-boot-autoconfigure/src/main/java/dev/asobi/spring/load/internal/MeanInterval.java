package dev.asobi.spring.load.internal;

import java.util.concurrent.TimeUnit;

/** The mean interval of a bot's inputs or match states, from which follows how many were missed during a stall. */
final class MeanInterval {

    /** A wait shorter than this is ordinary latency, and is never taken for a stall. */
    static final long STALL_THRESHOLD = TimeUnit.SECONDS.toNanos(1);

    /** The server allows a socket 60 frames a second, so a burst must not make the mean any shorter. */
    private static final long MIN_INTERVAL = TimeUnit.SECONDS.toNanos(1) / 60;

    private long total;

    private long intervals;

    void add(long interval) {
        this.total += interval;
        this.intervals++;
    }

    /** Returns the mean interval, or 0 before the first. */
    long mean() {
        return (this.intervals > 0) ? Math.max(MIN_INTERVAL, this.total / this.intervals) : 0;
    }

    /** Returns how many were due in a gap, or 0 if it is too short to be a stall. */
    long missedIn(long gap) {
        return (this.intervals > 0 && gap > Math.max(STALL_THRESHOLD, 2 * mean())) ? gap / mean() : 0;
    }
}
