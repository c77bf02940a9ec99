package dev.asobi.spring.support.internal.ratelimit;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * Delays that double from the shortest to the longest, each moved by up to half so that a fleet spreads out. It keeps no
 * state: the caller counts the failures.
 */
public record Backoff(Duration shortest, Duration longest) {

    /**
     * Returns a delay in nanoseconds, which lies between the shortest and the longest.
     *
     * @param earlierFailures how many failures in a row came before the one that is now waited out
     */
    public long delay(int earlierFailures, RandomGenerator random) {
        double middle = Math.min(this.longest.toNanos(), Math.scalb((double) this.shortest.toNanos(), earlierFailures));
        double from = Math.max(this.shortest.toNanos(), middle / 2);
        double to = Math.min(this.longest.toNanos(), middle * 1.5);
        return (long) (from + random.nextDouble() * (to - from));
    }
}
