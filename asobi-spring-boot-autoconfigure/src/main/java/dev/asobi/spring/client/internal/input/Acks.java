package dev.asobi.spring.client.internal.input;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * Follows world input to its ack, and measures the lag only where the ack is known to name one of the client's
 * stamps.
 *
 * <p>The server acks the highest stamp that it has applied, but a game's script can ack numbers of its own, and
 * those look like stamps from a server that is falling behind. So when acks name a number that was never sent, or
 * stay behind, the next stamp jumps ahead by {@link #STAMP_JUMP} and lags go unreported. Acks of stamps follow the
 * jump. A game's own numbers land in the skipped range.
 */
final class Acks {

    static final long STAMP_JUMP = 10_000;

    /** An ack normally leaves only input that is still on the wire. */
    private static final long MAX_NORMAL_LAG = TimeUnit.MILLISECONDS.toNanos(250);

    /** How long an ack that is probably lost is still waited for. */
    private static final long LOST_AFTER = TimeUnit.SECONDS.toNanos(1);

    private static final int MAX_UNREPORTED = 1024;

    /**
     * On a slow link acks never catch up with the input, so the stamp also jumps once this many lags are unreported.
     */
    private static final int UNREPORTED_BEFORE_JUMP = 10;

    private static final long NONE = -1;

    final InputStamps stamps = new InputStamps();

    private final List<Long> unreportedLags = new ArrayList<>(0);

    private final LongConsumer deferLag = this::deferLag;

    private final long maxAckLag;

    private final LongConsumer onLag;

    private final Runnable onOwnNumbers;

    private Numbering numbering = Numbering.ASSUMED;

    private long lowestSent = NONE;

    private long highestSent = NONE;

    private long beforeJump = NONE;

    private long afterJump = NONE;

    private int strays;

    /** Whether acks were on time when the numbering became suspect. If so, any ack counts as progress meanwhile. */
    private boolean wasOnTime;

    private boolean hasAck;

    private long lastAck;

    private long lastSent;

    private long lostUpTo = NONE;

    private long lostSince;

    Acks(long maxAckLag, LongConsumer onLag, Runnable onOwnNumbers) {
        this.maxAckLag = maxAckLag;
        this.onLag = onLag;
        this.onOwnNumbers = onOwnNumbers;
    }

    long nextStamp() {
        if (this.afterJump == NONE
                && (this.numbering == Numbering.SUSPECT || this.numbering == Numbering.GAME_DEFINED)) {
            this.beforeJump = this.stamps.highest();
            this.stamps.saw(this.beforeJump + STAMP_JUMP);
            this.afterJump = this.stamps.highest() + 1;
        }
        return this.stamps.next();
    }

    /** Notes a stamp that the user chose, which is the game's own numbering if it has one. */
    void chosen(long stamp) {
        this.stamps.saw(stamp);
        this.numbering = Numbering.CONFIRMED;
    }

    void sent(long stamp, Object input, long now) {
        writeOffLost(now);
        this.lowestSent = (this.lowestSent == NONE) ? stamp : Math.min(this.lowestSent, stamp);
        this.highestSent = Math.max(this.highestSent, stamp);
        this.lastSent = now;
        if (this.numbering != Numbering.GAME_DEFINED) {
            this.stamps.sent(stamp, now, input);
        }
    }

    /** Notes that the player may have left its zone's ring. Input that does so is applied, but seldom acknowledged. */
    void mayBeLost(long now) {
        writeOffLost(now);
        this.lostSince = (this.lostUpTo == NONE) ? now : this.lostSince;
        this.lostUpTo = this.highestSent;
    }

    void acknowledged(long seq, long now) {
        writeOffLost(now);
        if (this.lostUpTo != NONE) {
            this.stamps.writeOff(Math.min(this.lostUpTo, seq - 1));
        }
        boolean isStray = isStray(seq);
        boolean isOnTime = this.stamps.oldestAge(now) <= this.maxAckLag;
        this.stamps.acknowledged(seq, isStray ? (unknown) -> {} : this.deferLag, now);
        this.hasAck = true;
        this.lastAck = now;
        if (this.numbering == Numbering.ASSUMED) {
            boolean isBehind = seq != this.highestSent
                    && (this.stamps.oldestAge(now) > MAX_NORMAL_LAG
                            || this.unreportedLags.size() >= UNREPORTED_BEFORE_JUMP);
            if (this.lowestSent != NONE && (isStray || isBehind)) {
                this.numbering = Numbering.SUSPECT;
                this.wasOnTime = isOnTime;
            }
        } else if (this.numbering != Numbering.CONFIRMED) {
            updateNumbering(seq, isStray);
        }
        if (isCertain(seq)) {
            this.unreportedLags.forEach(this.onLag::accept);
            this.unreportedLags.clear();
        }
    }

    /** Says whether a number was never sent as a stamp. */
    boolean isStray(long seq) {
        return seq < this.lowestSent || seq > this.highestSent || (seq > this.beforeJump && seq < this.afterJump);
    }

    /** Says whether the ack that was just read is known to name a stamp. */
    boolean isCertain(long seq) {
        return this.numbering == Numbering.CONFIRMED
                || (this.numbering == Numbering.ASSUMED && seq == this.highestSent);
    }

    boolean areGamesOwn() {
        return this.numbering == Numbering.GAME_DEFINED;
    }

    private void updateNumbering(long seq, boolean isStray) {
        if (this.afterJump == NONE) {
            boolean hasCaughtUp = this.numbering == Numbering.SUSPECT && seq == this.highestSent;
            this.numbering = hasCaughtUp ? Numbering.ASSUMED : this.numbering;
        } else if (!isStray) {
            this.numbering = (seq >= this.afterJump) ? Numbering.CONFIRMED : this.numbering;
        } else if (++this.strays > 1 && this.numbering == Numbering.SUSPECT) {
            // One can be an earlier socket's stamp.
            this.numbering = Numbering.GAME_DEFINED;
            this.unreportedLags.clear();
            this.stamps.writeOff(Long.MAX_VALUE);
            this.onOwnNumbers.run();
        }
        if (this.numbering != Numbering.CONFIRMED && seq > this.highestSent) {
            this.afterJump = NONE;
        }
    }

    private void deferLag(long lag) {
        if (this.unreportedLags.size() < MAX_UNREPORTED) {
            this.unreportedLags.add(lag);
        }
    }

    /** Returns how long the oldest input that should have had an ack has waited, or 0. */
    long oldestAge(long now) {
        writeOffLost(now);
        long age = this.stamps.oldestAge(now);
        return isLagSuspended() ? Math.min(age, now - this.lastAck) : age;
    }

    boolean hasAckSince(long time) {
        return this.hasAck && this.lastAck - time > 0;
    }

    int pending(long now) {
        writeOffLost(now);
        return this.stamps.pending();
    }

    /** Says whether input is given the benefit of any recent ack, because the numbering is being tested. */
    private boolean isLagSuspended() {
        return this.numbering == Numbering.SUSPECT && this.wasOnTime;
    }

    private void writeOffLost(long now) {
        if (this.lostUpTo != NONE && now - this.lostSince >= LOST_AFTER) {
            this.stamps.writeOff(this.lostUpTo);
            this.lostUpTo = NONE;
        }
        // The test needs more input, so stop waiting once both input and acks have paused.
        if (isLagSuspended() && Math.min(now - this.lastAck, now - this.lastSent) >= this.maxAckLag / 2) {
            this.stamps.writeOff(Long.MAX_VALUE);
        }
    }

    /** Starts afresh in another world, which may be another game's. */
    void worldChanged() {
        this.stamps.writeOff(Long.MAX_VALUE);
        this.unreportedLags.clear();
        this.numbering = Numbering.ASSUMED;
        this.lowestSent = NONE;
        this.highestSent = NONE;
        this.afterJump = NONE;
        this.lostUpTo = NONE;
        this.strays = 0;
    }

    /** Whose numbers the acks carry. */
    private enum Numbering {
        /** The client's stamps, as far as is known. */
        ASSUMED,
        /** Perhaps not: a jump will tell. */
        SUSPECT,
        /** The stamps that were sent: acks followed a jump, or the user chose the stamps. */
        CONFIRMED,
        /** The game's own numbers, which say nothing about lag. */
        GAME_DEFINED
    }
}
