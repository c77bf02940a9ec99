package dev.asobi.spring.test.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Asobi's rate limiter. It weighs the previous window by 2 falling to 1, where a textbook sliding window uses 1 falling
 * to 0, so after a first burst it sustains half of its limit at best. A refused call is not counted.
 */
final class SlidingWindow {

    private final int limit;

    private final long windowMillis;

    private final LongSupplier clock;

    private Map<String, Integer> previous = new HashMap<>();

    private Map<String, Integer> current = new HashMap<>();

    private long window;

    SlidingWindow(int limit, long windowMillis, LongSupplier clock) {
        this.limit = limit;
        this.windowMillis = windowMillis;
        this.clock = clock;
    }

    Verdict check(String key) {
        long now = this.clock.getAsLong();
        long window = now / this.windowMillis;
        if (window != this.window) {
            this.previous = (window == this.window + 1) ? this.current : new HashMap<>();
            this.current = new HashMap<>();
            this.window = window;
        }
        long left = this.windowMillis - 1 - now % this.windowMillis;
        double weight = 1 + (double) left / this.windowMillis;
        double used = this.previous.getOrDefault(key, 0) * weight + this.current.getOrDefault(key, 0) + 1;
        if (used > this.limit) {
            return new Verdict(false, 0, left);
        }
        this.current.merge(key, 1, Integer::sum);
        return new Verdict(true, (int) (this.limit - used), left + this.windowMillis);
    }

    void clear() {
        this.previous.clear();
        this.current.clear();
    }

    /** The outcome of a check, with the milliseconds that the server reports as the reset or the time to retry. */
    record Verdict(boolean admitted, int remaining, long millis) {}
}
