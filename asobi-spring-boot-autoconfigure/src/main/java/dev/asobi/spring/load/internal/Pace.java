package dev.asobi.spring.load.internal;

import java.util.concurrent.TimeUnit;

/** The usual interval of something that one bot does or hears over and over, which tells how many a stall has cost. */
final class Pace {

    /** A wait shorter than this is ordinary latency, and is never taken for a stall. */
    static final long STALL = TimeUnit.SECONDS.toNanos(1);

    /** No socket may send more often, so a burst teaches no shorter interval. */
    private static final long SHORTEST = TimeUnit.SECONDS.toNanos(1) / 60;

    private long total;

    private long intervals;

    void add(long interval) {
        this.total += interval;
        this.intervals++;
    }

    /** Returns the mean interval, or 0 before the first. */
    long usual() {
        return (this.intervals > 0) ? Math.max(SHORTEST, this.total / this.intervals) : 0;
    }

    /** Returns how many were due in a gap, or 0 if it is too short to be a stall. */
    long missedIn(long gap) {
        return (this.intervals > 0 && gap > Math.max(STALL, 2 * usual())) ? gap / usual() : 0;
    }
}
