package dev.asobi.spring.client.internal.placement;

import java.util.concurrent.TimeUnit;

/** Decides when a place has been quiet for long enough to ask the server about it. It never decides more than that. */
final class LivenessCheck {

    /** A match waits a minute for its players, and a ticket a minute for a match. */
    static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(65);

    private final long askAfter;

    private long lastWord;

    private long lastAsked;

    /** Whether the place has sent anything since the player came in. */
    boolean hasSpoken;

    /** Whether anything has shown that the player did come in. The matchmaker's word does not. */
    boolean isConfirmed;

    /** When the server last answered that the player is in the place. */
    long vouchedAt = -1;

    /** Questions in a row that got no clear answer. */
    int unanswered;

    LivenessCheck(long askAfter) {
        this.askAfter = askAfter;
    }

    void begin(long now) {
        heard(now);
        this.lastAsked = now;
        this.hasSpoken = false;
        this.vouchedAt = -1;
    }

    void vouched(long now) {
        this.vouchedAt = now;
        this.isConfirmed = true;
        this.unanswered = 0;
    }

    void heard(long now) {
        this.lastWord = now;
        this.hasSpoken = true;
        this.isConfirmed = true;
        this.unanswered = 0;
    }

    /** Says whether silence has brought a question after a time. */
    boolean hasAskedSince(long time) {
        return this.lastAsked > time;
    }

    boolean isUnasked() {
        return this.vouchedAt < 0 && this.unanswered == 0;
    }

    /** Says whether to ask now, and takes it that the caller then does. */
    boolean shouldAsk(long oldestInput, long now) {
        boolean suspect = now - this.lastWord >= this.askAfter || oldestInput >= this.askAfter / 2;
        if (!suspect || now - this.lastAsked < this.askAfter) {
            return false;
        }
        this.lastAsked = now;
        return true;
    }
}
