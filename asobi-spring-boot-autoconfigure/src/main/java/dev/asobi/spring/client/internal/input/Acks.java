package dev.asobi.spring.client.internal.input;

import dev.asobi.spring.world.internal.InputStamps;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * Follows world input to its ack, and measures the lag only where the ack means what it seems to. No I/O.
 *
 * <p>A game can ack numbers of its own, and those look like stamps from a server that is falling behind. So when acks
 * name a number that was never sent, or stay behind, the counter leaps and the lags are held back. A server that acks
 * stamps follows the leap, and a game that counts for itself walks into the gap.
 */
final class Acks {

    static final long LEAP = 10_000;

    /** An ack normally leaves only input that is still on the wire. */
    private static final long BEHIND = TimeUnit.MILLISECONDS.toNanos(250);

    /** How long an ack that is probably lost is still waited for. */
    private static final long LOST_AFTER = TimeUnit.SECONDS.toNanos(1);

    private static final int MAX_HELD = 1024;

    /** On a slow line acks never catch up with the input, so this many lags are held before the doubt is put to the test. */
    private static final int HELD_UNTIL_DOUBT = 10;

    private static final long NONE = -1;

    final InputStamps stamps = new InputStamps();

    private final List<Long> held = new ArrayList<>(0);

    private final LongConsumer hold = this::hold;

    private final long maxAckLag;

    private final LongConsumer onLag;

    private final Runnable onOwnNumbers;

    private Numbering numbering = Numbering.ASSUMED;

    private long lowestSent = NONE;

    private long highestSent = NONE;

    private long beforeLeap = NONE;

    private long afterLeap = NONE;

    private int strays;

    /** Whether the acks were on time when the doubt arose, so that they count while it lasts. */
    private boolean wasOnTime;

    private boolean hasHeard;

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
        if (this.afterLeap == NONE && (this.numbering == Numbering.DOUBTED || this.numbering == Numbering.GAMES_OWN)) {
            this.beforeLeap = this.stamps.highest();
            this.stamps.saw(this.beforeLeap + LEAP);
            this.afterLeap = this.stamps.highest() + 1;
        }
        return this.stamps.next();
    }

    /** Notes a stamp that the user chose, which is the game's own numbering if it has one. */
    void chosen(long stamp) {
        this.stamps.saw(stamp);
        this.numbering = Numbering.PROVEN;
    }

    void sent(long stamp, Object input, long now) {
        writeOffLost(now);
        this.lowestSent = (this.lowestSent == NONE) ? stamp : Math.min(this.lowestSent, stamp);
        this.highestSent = Math.max(this.highestSent, stamp);
        this.lastSent = now;
        if (this.numbering != Numbering.GAMES_OWN) {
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
        this.stamps.acknowledged(seq, isStray ? (unknown) -> {} : this.hold, now);
        this.hasHeard = true;
        this.lastAck = now;
        if (this.numbering == Numbering.ASSUMED) {
            boolean isBehind = seq != this.highestSent
                    && (this.stamps.oldestAge(now) > BEHIND || this.held.size() >= HELD_UNTIL_DOUBT);
            if (this.lowestSent != NONE && (isStray || isBehind)) {
                this.numbering = Numbering.DOUBTED;
                this.wasOnTime = isOnTime;
            }
        } else if (this.numbering != Numbering.PROVEN) {
            judge(seq, isStray);
        }
        if (isCertain(seq)) {
            this.held.forEach(this.onLag::accept);
            this.held.clear();
        }
    }

    /** Says whether a number was never sent as a stamp. */
    boolean isStray(long seq) {
        return seq < this.lowestSent || seq > this.highestSent || (seq > this.beforeLeap && seq < this.afterLeap);
    }

    /** Says whether the ack that was just read is known to name a stamp. */
    boolean isCertain(long seq) {
        return this.numbering == Numbering.PROVEN || (this.numbering == Numbering.ASSUMED && seq == this.highestSent);
    }

    boolean areGamesOwn() {
        return this.numbering == Numbering.GAMES_OWN;
    }

    private void judge(long seq, boolean isStray) {
        if (this.afterLeap == NONE) {
            boolean hasCaughtUp = this.numbering == Numbering.DOUBTED && seq == this.highestSent;
            this.numbering = hasCaughtUp ? Numbering.ASSUMED : this.numbering;
        } else if (!isStray) {
            this.numbering = (seq >= this.afterLeap) ? Numbering.PROVEN : this.numbering;
        } else if (++this.strays > 1 && this.numbering == Numbering.DOUBTED) {
            // One can be an earlier socket's stamp.
            this.numbering = Numbering.GAMES_OWN;
            this.held.clear();
            this.stamps.writeOff(Long.MAX_VALUE);
            this.onOwnNumbers.run();
        }
        if (this.numbering != Numbering.PROVEN && seq > this.highestSent) {
            this.afterLeap = NONE;
        }
    }

    private void hold(long lag) {
        if (this.held.size() < MAX_HELD) {
            this.held.add(lag);
        }
    }

    /** Returns how long the oldest input that should have had an ack has waited, or 0. */
    long oldestAge(long now) {
        writeOffLost(now);
        long age = this.stamps.oldestAge(now);
        return isExcused() ? Math.min(age, now - this.lastAck) : age;
    }

    boolean hasHeardSince(long time) {
        return this.hasHeard && this.lastAck - time > 0;
    }

    int pending(long now) {
        writeOffLost(now);
        return this.stamps.pending();
    }

    private boolean isExcused() {
        return this.numbering == Numbering.DOUBTED && this.wasOnTime;
    }

    private void writeOffLost(long now) {
        if (this.lostUpTo != NONE && now - this.lostSince >= LOST_AFTER) {
            this.stamps.writeOff(this.lostUpTo);
            this.lostUpTo = NONE;
        }
        // Without more input, the doubt can never be settled.
        if (isExcused() && Math.min(now - this.lastAck, now - this.lastSent) >= this.maxAckLag / 2) {
            this.stamps.writeOff(Long.MAX_VALUE);
        }
    }

    /** Starts afresh in another world, which may be another game's. */
    void worldChanged() {
        this.stamps.writeOff(Long.MAX_VALUE);
        this.held.clear();
        this.numbering = Numbering.ASSUMED;
        this.lowestSent = NONE;
        this.highestSent = NONE;
        this.afterLeap = NONE;
        this.lostUpTo = NONE;
        this.strays = 0;
    }

    /** Whose numbers the acks carry. */
    private enum Numbering {
        ASSUMED,
        DOUBTED,
        PROVEN,
        GAMES_OWN
    }
}
