package dev.asobi.spring.client.internal.placement;

import java.util.concurrent.TimeUnit;

/**
 * Decides when to probe a place: after {@code probeAfter} without a tick or state, or half that without an ack, and
 * at most once in each {@code probeAfter}. A zone in which nothing moves sends nothing, so silence alone proves
 * nothing.
 */
final class LivenessCheck {

    /** A match waits a minute for its players, and a ticket a minute for a match. */
    static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(65);

    private long lastActivityAt;

    private long lastProbeAt;

    /** Whether the place has sent anything since the player came in. */
    boolean hasStarted;

    /** Whether anything has shown that the player did come in. The matchmaker's word does not. */
    boolean isConfirmed;

    /** When the server last answered that the player is in the place. */
    long confirmedAt = -1;

    /** Probes in a row that got no clear answer. */
    int unanswered;

    void begin(long now) {
        recordActivity(now);
        this.lastProbeAt = now;
        this.hasStarted = false;
        this.confirmedAt = -1;
    }

    void confirmed(long now) {
        this.confirmedAt = now;
        this.isConfirmed = true;
        this.unanswered = 0;
    }

    void recordActivity(long now) {
        this.lastActivityAt = now;
        this.hasStarted = true;
        this.isConfirmed = true;
        this.unanswered = 0;
    }

    /** Says whether silence has caused a probe after a time. */
    boolean hasProbedSince(long time) {
        return this.lastProbeAt > time;
    }

    boolean isUnprobed() {
        return this.confirmedAt < 0 && this.unanswered == 0;
    }

    /** Says whether to probe now, and if so records that the caller does. */
    boolean shouldProbe(long oldestInput, long probeAfter, long now) {
        boolean suspect = now - this.lastActivityAt >= probeAfter || oldestInput >= probeAfter / 2;
        if (!suspect || now - this.lastProbeAt < probeAfter) {
            return false;
        }
        this.lastProbeAt = now;
        return true;
    }
}
