package dev.asobi.spring.support.internal;

import java.time.Duration;

/**
 * Allows a burst, but never more than the limit within any one window. A token bucket would not do: it refills during
 * the burst. Not thread-safe.
 */
public final class RateWindow {

    private final long[] times;

    private final long window;

    private long count;

    /** Creates a window; a limit of zero means no limit. */
    public RateWindow(int limit, Duration window) {
        this.times = new long[limit];
        this.window = window.toNanos();
    }

    /** Returns how many nanoseconds the next event must wait. */
    public long delay(long now) {
        if (this.times.length == 0 || this.count < this.times.length) {
            return 0;
        }
        return Math.max(0, this.times[index(this.count)] + this.window - now);
    }

    /** Returns how many events could happen now without a wait. */
    public int remaining(long now) {
        int remaining = this.times.length;
        for (long each = Math.max(0, this.count - this.times.length); each < this.count; each++) {
            remaining -= (this.times[index(each)] + this.window - now > 0) ? 1 : 0;
        }
        return (this.times.length > 0) ? remaining : Integer.MAX_VALUE;
    }

    /** Counts an event and returns its number. */
    public long record(long now) {
        if (this.times.length > 0) {
            this.times[index(this.count)] = now;
        }
        return this.count++;
    }

    /** Says whether the events from the given one onwards fill a window by themselves. */
    public boolean isFilledSince(long event) {
        return this.times.length > 0 && this.count - event >= this.times.length;
    }

    /** Counts the events from the given one onwards as if they happened now. */
    public void moveTo(long now, long event) {
        for (long each = Math.max(event, this.count - this.times.length); each < this.count; each++) {
            this.times[index(each)] = now;
        }
    }

    /** Takes back the latest event, which the server turned out not to count. */
    public void refund(long now) {
        if (this.times.length > 0 && this.count > 0) {
            this.count--;
            this.times[index(this.count)] = now - this.window;
        }
    }

    private int index(long event) {
        return (int) (event % this.times.length);
    }
}
