package dev.asobi.spring.test.internal.net;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Asobi's rate limiter. It rounds the start of a window on a clock that is negative, so up instead of down. A window
 * therefore lasts for up to two periods, over which the weight of the one before falls from 2 to 0, and after a first
 * burst it sustains half of its limit at best. A refused call is not counted.
 */
public final class SlidingWindow {

    private final Map<String, Counts> counts = new HashMap<>();

    private final int limit;

    private final long period;

    private final LongSupplier clock;

    SlidingWindow(int limit, long periodMillis, LongSupplier clock) {
        this.limit = limit;
        this.period = periodMillis;
        this.clock = clock;
    }

    public Verdict check(String key) {
        long now = this.clock.getAsLong();
        long nextStart = -Math.floorDiv(-now, this.period) * this.period;
        Counts counts = this.counts.getOrDefault(key, new Counts(0, 0, nextStart));
        if (now >= counts.start() + this.period) {
            counts = new Counts((now < counts.start() + 2 * this.period) ? counts.current() : 0, 0, nextStart);
        }
        long left = counts.start() + this.period - now;
        double used = counts.previous() * ((double) left / this.period) + counts.current() + 1;
        if (used > this.limit) {
            this.counts.put(key, counts);
            return new Verdict(false, 0, (long) ((used - this.limit) * this.period / this.limit) + 1);
        }
        this.counts.put(key, new Counts(counts.previous(), counts.current() + 1, counts.start()));
        return new Verdict(true, (int) (this.limit - used), left);
    }

    void clear() {
        this.counts.clear();
    }

    /** The outcome of a check, with the milliseconds that the server reports as the reset or the time to retry. */
    public record Verdict(boolean admitted, int remaining, long millis) {}

    private record Counts(int previous, int current, long start) {}
}
