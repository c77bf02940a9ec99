package dev.asobi.spring.client.internal;

import dev.asobi.spring.support.internal.ClientObserver;
import java.util.function.LongSupplier;

/** Times what a match has in place of acks: the wait for it, and its states. Callers hold the client's lock. */
final class MatchTimes {

    private static final long NEVER = Long.MIN_VALUE;

    private final ClientObserver observer;

    private final LongSupplier clock;

    private long queuedAt = NEVER;

    private long lastState = NEVER;

    MatchTimes(ClientObserver observer, LongSupplier clock) {
        this.observer = observer;
        this.clock = clock;
    }

    /** Reads any frame. A ticket outlives its socket, and is confirmed again on the next. */
    void received(String type, boolean inMatch) {
        switch (type) {
            case "matchmaker.queued" ->
                this.queuedAt = (this.queuedAt == NEVER) ? this.clock.getAsLong() : this.queuedAt;
            case "match.matched" -> {
                if (this.queuedAt != NEVER) {
                    this.observer.matched(this.clock.getAsLong() - this.queuedAt);
                }
                this.queuedAt = NEVER;
            }
            case "matchmaker.removed", "match.matchmaker_expired", "match.matchmaker_failed" -> this.queuedAt = NEVER;
            case "match.state" -> {
                long now = this.clock.getAsLong();
                if (inMatch && this.lastState != NEVER) {
                    this.observer.matchStateReceived(now - this.lastState);
                }
                this.lastState = inMatch ? now : NEVER;
            }
            default -> {}
        }
    }

    void leftMatch() {
        this.lastState = NEVER;
    }

    void stopped() {
        this.queuedAt = NEVER;
    }
}
