package dev.asobi.spring.support.internal.ratelimit;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers through one at a time, evenly spaced, for one of the server's shared limits.
 *
 * <p>The server sustains less than it states and does not count what it refuses, so the quickest way in is to keep the
 * pace through refusals. The pacer slows only when the server names a real delay or admits nothing for a while. The
 * line holds at most one turn for each client or blocked thread.
 */
public final class RateLimiter {

    /** A stock server names 0 or 1 second for a routine refusal. */
    private static final Duration ROUTINE_DELAY = Duration.ofSeconds(1);

    private static final Duration MAX_DELAY = Duration.ofMinutes(5);

    private static final long SHUT_AFTER = TimeUnit.SECONDS.toNanos(5);

    private static final long PROBE_INTERVAL = TimeUnit.SECONDS.toNanos(2);

    /** What an unlimited pacer waits after a refusal, so that retries cannot spin. */
    private static final long REFUSAL_PAUSE = TimeUnit.MILLISECONDS.toNanos(100);

    private final Scheduler scheduler;

    private final long interval;

    private final Deque<CompletableFuture<Void>> urgent = new ArrayDeque<>();

    private final Deque<CompletableFuture<Void>> ordinary = new ArrayDeque<>();

    private final Deque<CompletableFuture<Void>> spare = new ArrayDeque<>();

    private long nextTurn;

    private boolean wakeScheduled;

    private boolean refusing;

    private long firstRefusal;

    private long lastRefusal;

    private long refusals;

    /** Creates a pacer; a rate of zero means no limit. */
    public RateLimiter(double perSecond, Scheduler scheduler) {
        this.scheduler = scheduler;
        this.interval = (perSecond > 0) ? (long) Math.ceil(1e9 / perSecond) : 0;
        this.nextTurn = scheduler.nanoTime();
    }

    /**
     * Joins the line. The turn completes on the caller's thread or the timer's; cancelling it leaves the line.
     *
     * @param first whether to go ahead of those who did not ask to
     */
    public synchronized CompletableFuture<Void> turn(boolean first) {
        return join(first ? this.urgent : this.ordinary);
    }

    /** Joins the line behind everyone else, those who come later included. */
    public synchronized CompletableFuture<Void> spareTurn() {
        return join(this.spare);
    }

    private CompletableFuture<Void> join(Deque<CompletableFuture<Void>> line) {
        long now = this.scheduler.nanoTime();
        if (!this.wakeScheduled && now - this.nextTurn >= 0) {
            this.nextTurn = now + this.interval;
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> turn = new CompletableFuture<>();
        line.add(turn);
        scheduleWake(now);
        return turn;
    }

    public synchronized void admitted() {
        this.refusing = false;
    }

    /** Reports a refusal for rate, with the delay that the server named, or zero. */
    public synchronized void refused(Duration retryAfter) {
        long now = this.scheduler.nanoTime();
        if (!this.refusing || now - this.lastRefusal > SHUT_AFTER) {
            this.refusing = true;
            this.firstRefusal = now;
        }
        this.lastRefusal = now;
        this.refusals++;
        long pause = (this.interval == 0) ? REFUSAL_PAUSE : 0;
        if (retryAfter.compareTo(ROUTINE_DELAY) > 0) {
            pause = ((retryAfter.compareTo(MAX_DELAY) < 0) ? retryAfter : MAX_DELAY).toNanos();
        } else if (now - this.firstRefusal >= SHUT_AFTER) {
            pause = PROBE_INTERVAL;
        }
        if (now + pause - this.nextTurn > 0) {
            this.nextTurn = now + pause;
        }
    }

    /** Returns how many calls the server has refused for their rate so far. */
    public synchronized long refusals() {
        return this.refusals;
    }

    /** Returns about how many are in line, apart from those who can spare the time. */
    public synchronized int waiting() {
        return this.urgent.size() + this.ordinary.size();
    }

    private void scheduleWake(long now) {
        if (!this.wakeScheduled && !(this.urgent.isEmpty() && this.ordinary.isEmpty() && this.spare.isEmpty())) {
            this.wakeScheduled = true;
            this.scheduler.schedule(this::wake, Math.max(0, this.nextTurn - now));
        }
    }

    private void wake() {
        CompletableFuture<Void> turn = null;
        synchronized (this) {
            this.wakeScheduled = false;
            long now = this.scheduler.nanoTime();
            if (now - this.nextTurn >= 0) {
                turn = nextInLine();
                if (turn != null) {
                    this.nextTurn = now + this.interval;
                }
            }
            scheduleWake(now);
        }
        if (turn != null) {
            turn.complete(null);
        }
    }

    private @Nullable CompletableFuture<Void> nextInLine() {
        CompletableFuture<Void> turn;
        do {
            Deque<CompletableFuture<Void>> line = this.urgent.isEmpty() ? this.ordinary : this.urgent;
            turn = (line.isEmpty() ? this.spare : line).poll();
        } while (turn != null && turn.isDone());
        return turn;
    }
}
