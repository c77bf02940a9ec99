package dev.asobi.spring.support.internal.ratelimit;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Hands out evenly spaced permits for one of the server's shared rate limits.
 *
 * <p>The server sustains less than it states and does not count what it refuses, so the quickest way in is to keep the
 * pace through refusals. The limiter slows only when the server names a real delay or admits nothing for a while. The
 * queues hold at most one entry for each client or blocked thread.
 */
public final class RateLimiter {

    /** A stock server names 0 or 1 second for a routine refusal. */
    private static final Duration ROUTINE_DELAY = Duration.ofSeconds(1);

    private static final Duration MAX_DELAY = Duration.ofMinutes(5);

    /** After nothing but refusals for this long, permits are {@link #PROBE_INTERVAL} apart. */
    private static final long SLOW_DOWN_AFTER = TimeUnit.SECONDS.toNanos(5);

    private static final long PROBE_INTERVAL = TimeUnit.SECONDS.toNanos(2);

    /** What an unlimited limiter waits after a refusal, so that retries cannot spin. */
    private static final long REFUSAL_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

    private final Scheduler scheduler;

    private final long interval;

    private final Deque<CompletableFuture<Void>> high = new ArrayDeque<>();

    private final Deque<CompletableFuture<Void>> normal = new ArrayDeque<>();

    private final Deque<CompletableFuture<Void>> low = new ArrayDeque<>();

    private long nextPermitAt;

    private boolean wakeScheduled;

    private boolean refusing;

    private long firstRefusal;

    private long lastRefusal;

    private long refusals;

    /** Creates a limiter; a rate of zero means no limit. */
    public RateLimiter(double perSecond, Scheduler scheduler) {
        this.scheduler = scheduler;
        this.interval = (perSecond > 0) ? (long) Math.ceil(1e9 / perSecond) : 0;
        this.nextPermitAt = scheduler.nanoTime();
    }

    /** Waits for a permit. The future completes on the caller's thread or the timer's; cancelling it gives up the wait. */
    public synchronized CompletableFuture<Void> acquire(Priority priority) {
        long now = this.scheduler.nanoTime();
        if (!this.wakeScheduled && now - this.nextPermitAt >= 0) {
            this.nextPermitAt = now + this.interval;
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> permit = new CompletableFuture<>();
        switch (priority) {
            case HIGH -> this.high.add(permit);
            case NORMAL -> this.normal.add(permit);
            case LOW -> this.low.add(permit);
        }
        scheduleWake(now);
        return permit;
    }

    /** Reports that the server has accepted a call. */
    public synchronized void admitted() {
        this.refusing = false;
    }

    /** Reports a refusal for rate, with the delay that the server named, or zero. */
    public synchronized void refused(Duration retryAfter) {
        long now = this.scheduler.nanoTime();
        if (!this.refusing || now - this.lastRefusal > SLOW_DOWN_AFTER) {
            this.refusing = true;
            this.firstRefusal = now;
        }
        this.lastRefusal = now;
        this.refusals++;
        long pause = (this.interval == 0) ? REFUSAL_PAUSE : 0;
        if (retryAfter.compareTo(ROUTINE_DELAY) > 0) {
            pause = ((retryAfter.compareTo(MAX_DELAY) < 0) ? retryAfter : MAX_DELAY).toNanos();
        } else if (now - this.firstRefusal >= SLOW_DOWN_AFTER) {
            pause = PROBE_INTERVAL;
        }
        if (now + pause - this.nextPermitAt > 0) {
            this.nextPermitAt = now + pause;
        }
    }

    /** Returns how many calls the server has refused for their rate so far. */
    public synchronized long refusals() {
        return this.refusals;
    }

    /** Returns about how many callers are waiting, without those of {@link Priority#LOW}. */
    public synchronized int waiting() {
        return this.high.size() + this.normal.size();
    }

    private void scheduleWake(long now) {
        if (!this.wakeScheduled && !(this.high.isEmpty() && this.normal.isEmpty() && this.low.isEmpty())) {
            this.wakeScheduled = true;
            this.scheduler.schedule(this::wake, Math.max(0, this.nextPermitAt - now));
        }
    }

    private void wake() {
        CompletableFuture<Void> permit = null;
        synchronized (this) {
            this.wakeScheduled = false;
            long now = this.scheduler.nanoTime();
            if (now - this.nextPermitAt >= 0) {
                permit = nextWaiting();
                if (permit != null) {
                    this.nextPermitAt = now + this.interval;
                }
            }
            scheduleWake(now);
        }
        if (permit != null) {
            permit.complete(null);
        }
    }

    private @Nullable CompletableFuture<Void> nextWaiting() {
        CompletableFuture<Void> permit;
        do {
            Deque<CompletableFuture<Void>> queue = this.high.isEmpty() ? this.normal : this.high;
            permit = (queue.isEmpty() ? this.low : queue).poll();
        } while (permit != null && permit.isDone());
        return permit;
    }

    /** Who gets the next permit. Within one priority, callers are served in the order in which they came. */
    public enum Priority {
        HIGH,
        NORMAL,
        /** Background work, which gets only the permits that nobody else wants. */
        LOW
    }
}
