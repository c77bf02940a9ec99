package dev.asobi.spring.client.internal.input;

import dev.asobi.spring.protocol.internal.OutgoingFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Numbers a client's world inputs and tracks those that no ack has covered. Not thread-safe. */
final class InputStamps {

    static final int MAX_PENDING = 512;

    private final ArrayDeque<Sent> pending = new ArrayDeque<>(2);

    private long highest;

    private long highestAcknowledged = -1;

    private boolean keepInputs;

    /** The oldest input pushed out by the bound, so that its age still shows. */
    private @Nullable Sent overflow;

    /** Returns a stamp above every one seen, or the server's greatest once that is reached. */
    long next() {
        this.highest = Math.min(this.highest + 1, OutgoingFrame.MAX_SEQ);
        return this.highest;
    }

    /** Jumps past a stamp from elsewhere. One that the server would ignore is ignored. */
    void saw(long stamp) {
        if (stamp <= OutgoingFrame.MAX_SEQ) {
            this.highest = Math.max(this.highest, stamp);
        }
    }

    /** Notes that an input went out. One stamped no higher than an earlier ack will get none, so it is not awaited. */
    void sent(long stamp, long nanoTime, @Nullable Object input) {
        saw(stamp);
        if (stamp <= this.highestAcknowledged) {
            return;
        }
        if (this.pending.size() == MAX_PENDING) {
            Sent oldest = this.pending.remove();
            if (this.overflow == null) {
                this.overflow = oldest;
            }
        }
        this.pending.add(new Sent(stamp, nanoTime, this.keepInputs ? input : null));
    }

    /** Settles every input stamped {@code seq} or lower, and reports how long each one waited. */
    void acknowledged(long seq, LongConsumer lagNanos, long nanoTime) {
        if (seq > OutgoingFrame.MAX_SEQ) {
            return;
        }
        saw(seq);
        this.highestAcknowledged = Math.max(this.highestAcknowledged, seq);
        if (this.overflow != null && this.overflow.stamp() <= seq) {
            lagNanos.accept(nanoTime - this.overflow.nanoTime());
            this.overflow = null;
        }
        // Stamps given by a caller need not be in order, so every one is looked at.
        for (int remaining = this.pending.size(); remaining > 0; remaining--) {
            Sent sent = this.pending.remove();
            if (sent.stamp() <= seq) {
                lagNanos.accept(nanoTime - sent.nanoTime());
            } else {
                this.pending.add(sent);
            }
        }
    }

    /** Returns how many inputs await an ack, up to the 512 that are kept. */
    int pending() {
        return this.pending.size();
    }

    /** Returns how many nanoseconds the oldest unacknowledged input has waited, or 0 if there is none. */
    long oldestAge(long nanoTime) {
        Sent oldest = (this.overflow != null) ? this.overflow : this.pending.peek();
        return (oldest == null) ? 0 : Math.max(0, nanoTime - oldest.nanoTime());
    }

    /** Stops waiting for the acks of the inputs stamped {@code seq} or lower. */
    void writeOff(long seq) {
        this.pending.removeIf((sent) -> sent.stamp() <= seq);
        this.overflow = (this.overflow != null && this.overflow.stamp() > seq) ? this.overflow : null;
    }

    /** Returns the highest stamp given out or seen. */
    long highest() {
        return this.highest;
    }

    /** Stops waiting for acks, on a socket that has had none. The counter keeps its place. */
    void forget() {
        this.pending.clear();
        this.overflow = null;
        this.highestAcknowledged = -1;
    }

    /** Sets whether inputs sent from now on are kept for {@link #pendingInputs()}. */
    void keepInputs(boolean keepInputs) {
        this.keepInputs = keepInputs;
    }

    /** Returns a copy of the kept inputs that await an ack, oldest first. */
    List<Object> pendingInputs() {
        List<Object> inputs = new ArrayList<>(this.pending.size());
        for (Sent sent : this.pending) {
            if (sent.input() != null) {
                inputs.add(sent.input());
            }
        }
        return inputs;
    }

    private record Sent(long stamp, long nanoTime, @Nullable Object input) {}
}
