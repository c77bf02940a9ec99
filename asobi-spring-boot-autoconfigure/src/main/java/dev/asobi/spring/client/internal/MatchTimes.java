package dev.asobi.spring.client.internal;

import dev.asobi.spring.support.internal.ClientEvents;
import java.util.function.LongSupplier;

/** Times what a match has in place of acks: the wait for it, and its states. Callers hold the client's lock. */
final class MatchTimes {

    private static final long NEVER = Long.MIN_VALUE;

    private final ClientEvents events;

    private final LongSupplier clock;

    private long queuedAt = NEVER;

    private long lastState = NEVER;

    MatchTimes(ClientEvents events, LongSupplier clock) {
        this.events = events;
        this.clock = clock;
    }

    /** A ticket outlives its socket, and is confirmed again on the next. */
    void queued() {
        if (this.queuedAt == NEVER) {
            this.queuedAt = this.clock.getAsLong();
        }
    }

    void matched() {
        if (this.queuedAt != NEVER) {
            this.events.matched(this.clock.getAsLong() - this.queuedAt);
        }
        leftQueue();
    }

    void leftQueue() {
        this.queuedAt = NEVER;
    }

    void stateReceived() {
        long now = this.clock.getAsLong();
        if (this.lastState != NEVER) {
            this.events.matchStateReceived(now - this.lastState);
        }
        this.lastState = now;
    }

    void leftMatch() {
        this.lastState = NEVER;
    }
}
