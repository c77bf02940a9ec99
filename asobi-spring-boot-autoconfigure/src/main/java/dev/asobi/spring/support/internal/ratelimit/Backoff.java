package dev.asobi.spring.support.internal.ratelimit;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * Delays that double from {@code min} to {@code max}, each moved by up to half so that a fleet spreads out. It keeps no
 * state: the caller counts the failures.
 */
public record Backoff(Duration min, Duration max) {

    /**
     * Returns a delay in nanoseconds, which lies between {@code min} and {@code max}.
     *
     * @param earlierFailures how many failures in a row came before the one that is now waited out
     */
    public long delay(int earlierFailures, RandomGenerator random) {
        double middle = Math.min(this.max.toNanos(), Math.scalb((double) this.min.toNanos(), earlierFailures));
        double from = Math.max(this.min.toNanos(), middle / 2);
        double to = Math.min(this.max.toNanos(), middle * 1.5);
        return (long) (from + random.nextDouble() * (to - from));
    }
}
