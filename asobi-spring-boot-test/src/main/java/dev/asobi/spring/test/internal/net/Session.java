package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** What the server knows of one authenticated socket. */
public final class Session {

    public final String playerId;

    final boolean binary;

    public final OrderedSocket link;

    public String status = "online";

    private final Timers timers;

    private final WorldFaults worldFaults;

    private final Deque<Frame> delayedAcks = new ArrayDeque<>();

    private long lastAck = -1;

    public Session(String playerId, boolean binary, OrderedSocket link, Timers timers, WorldFaults worldFaults) {
        this.playerId = playerId;
        this.binary = binary;
        this.link = link;
        this.timers = timers;
        this.worldFaults = worldFaults;
    }

    public void push(Frame frame) {
        this.link.push(frame);
    }

    /** Sends a {@code world.tick} in the encoding of this socket, unless a test has asked for it to be lost. */
    public void tick(Function<Boolean, Frame> encoder) {
        if (!this.worldFaults.losesTick(this.playerId)) {
            push(encoder.apply(this.binary));
        }
    }

    /** Acks only rise on a socket, whichever world they come from and however they are delayed. */
    public void ack(long tick, long seq) {
        if (seq <= this.lastAck) {
            return;
        }
        this.lastAck = seq;
        Frame ack = Frame.of("world.ack", Json.object().put("seq", seq).put("tick", tick));
        long delay = this.worldFaults.ackDelay(this.playerId);
        if (delay == 0 && this.delayedAcks.isEmpty()) {
            push(ack);
        } else {
            this.delayedAcks.add(ack);
            this.timers.after(delay, () -> push(this.delayedAcks.remove()));
        }
    }
}
