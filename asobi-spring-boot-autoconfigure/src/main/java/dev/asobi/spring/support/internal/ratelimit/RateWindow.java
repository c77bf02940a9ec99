package dev.asobi.spring.support.internal.ratelimit;

import java.time.Duration;

/**
 * Allows a burst, but never more than the limit within any one window. A token bucket would not do: it refills during
 * the burst. Not thread-safe.
 */
public final class RateWindow {

    private static final long[] NO_TIMES = {};

    private final int limit;

    private final long window;

    /** A ring of the events from {@link #first} on. It grows with the greatest burst, which for most bots is small. */
    private long[] times = NO_TIMES;

    /** Events before this one no longer count. */
    private long first;

    private long count;

    /** Creates a window; a limit of zero means no limit. */
    public RateWindow(int limit, Duration window) {
        this.limit = limit;
        this.window = window.toNanos();
    }

    /** Returns how many nanoseconds the next event must wait. */
    public long delay(long now) {
        return (this.limit == 0 || this.count - this.first < this.limit) ? 0 : Math.max(0, timeLeft(this.first, now));
    }

    /** Returns how many events could happen now without a wait. */
    public int remaining(long now) {
        int remaining = this.limit;
        for (long each = this.first; each < this.count; each++) {
            remaining -= (timeLeft(each, now) > 0) ? 1 : 0;
        }
        return (this.limit > 0) ? remaining : Integer.MAX_VALUE;
    }

    /** Counts an event and returns its number. */
    public long record(long now) {
        while (this.first < this.count && timeLeft(this.first, now) <= 0) {
            this.first++;
        }
        this.first = Math.max(this.first, this.count + 1 - this.limit);
        if (this.limit > 0) {
            makeRoomFor(this.count + 1 - this.first);
            this.times[index(this.count)] = now;
        }
        return this.count++;
    }

    /** Says whether the events from the given one onwards fill a window by themselves. */
    public boolean isFilledSince(long event) {
        return this.limit > 0 && this.count - event >= this.limit;
    }

    /** Counts the events from the given one onwards as if they happened now. */
    public void moveTo(long now, long event) {
        long from = Math.max(event, this.count - this.limit);
        makeRoomFor(this.count - from);
        this.first = Math.min(this.first, from);
        for (long each = from; each < this.count; each++) {
            this.times[index(each)] = now;
        }
    }

    /** Takes back the latest event, which the server turned out not to count. */
    public void refund() {
        if (this.limit > 0 && this.count > 0) {
            this.count--;
            this.first = Math.min(this.first, this.count);
        }
    }

    private void makeRoomFor(long events) {
        if (events > this.times.length) {
            long[] larger = new long[(int) Math.min(this.limit, 2 * events)];
            for (long each = this.first; each < this.count; each++) {
                larger[(int) (each % larger.length)] = this.times[index(each)];
            }
            this.times = larger;
        }
    }

    private long timeLeft(long event, long now) {
        return this.times[index(event)] + this.window - now;
    }

    private int index(long event) {
        return (int) (event % this.times.length);
    }
}
