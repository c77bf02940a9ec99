package dev.asobi.spring.test.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What the server knows of one authenticated socket. */
public final class Session {

    final String playerId;

    final boolean binary;

    final Link link;

    /** The world last joined and the zone that takes input. As on the real server, leaving clears neither. */
    @Nullable
    World world;

    @Nullable
    Zone zone;

    @Nullable
    Match match;

    long nextMatchHintAt = Long.MIN_VALUE;

    String status = "online";

    private final Timers timers;

    private final Tampering tampering;

    private final Deque<Frame> delayedAcks = new ArrayDeque<>();

    private long lastAck = -1;

    Session(String playerId, boolean binary, Link link, Timers timers, Tampering tampering) {
        this.playerId = playerId;
        this.binary = binary;
        this.link = link;
        this.timers = timers;
        this.tampering = tampering;
    }

    public void push(Frame frame) {
        this.link.push(frame);
    }

    public void cut() {
        this.link.cut();
    }

    public void setSilent(boolean silent) {
        this.link.setSilent(silent);
    }

    public String status() {
        return this.status;
    }

    void tick(ZoneFrame frame) {
        if (!this.tampering.losesTick(this.playerId)) {
            push(frame.encoded(this.binary));
        }
    }

    /** Acks only rise on a socket, whichever world they come from and however they are delayed. */
    void ack(long tick, long seq) {
        if (seq <= this.lastAck) {
            return;
        }
        this.lastAck = seq;
        Frame ack = Frame.of("world.ack", Json.object().put("seq", seq).put("tick", tick));
        long delay = this.tampering.ackDelay(this.playerId);
        if (delay == 0 && this.delayedAcks.isEmpty()) {
            push(ack);
        } else {
            this.delayedAcks.add(ack);
            this.timers.after(delay, () -> push(this.delayedAcks.remove()));
        }
    }
}
