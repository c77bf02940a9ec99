package dev.asobi.spring.client;

import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A bean that sees every frame of every client as it was on the wire, and each socket's opening and end. It sees frames
 * that a full lane sheds, that cannot be read, and that the client sends by itself. The token in {@code session.connect}
 * is replaced with {@code ***}.
 *
 * <p>Taps get one event at a time, in order, shortly after it happened. They hold up no client, and what they throw is
 * logged.
 *
 * <p>Only the token is hidden, so chat and a join's {@code ctx} are there in full.
 *
 * <p>Taps run on a thread that holds no lock. When 32 MB of frames wait, or an eighth of the heap, taps miss the next
 * ones. A warning says so, and the event's {@code number()}, which counts each client's events, shows the gap. With no
 * tap, nothing is copied.
 */
@FunctionalInterface
public interface AsobiFrameTap {

    /**
     * Sees one event.
     *
     * @param event what happened, which may be kept
     */
    void tap(Event event);

    /**
     * What happened on a client's socket. Components may be added, so the constructor is outside the compatibility promise.
     *
     * @param client whose socket it is
     * @param number counts that client's events from 0, so a gap shows that the taps fell too far behind
     * @param time when it happened
     * @param kind what happened
     * @param type a frame's type, or {@code null} if it could not be read or this is no frame
     * @param text a text frame, or why the socket closed
     * @param bytes a binary frame, read-only
     */
    record Event(
            AsobiClient client,
            long number,
            Instant time,
            Kind kind,
            @Nullable String type,
            @Nullable String text,
            @Nullable ByteBuffer bytes) {

        /** {@return a binary frame, in a buffer that no other reader moves} */
        @Override
        public @Nullable ByteBuffer bytes() {
            return (this.bytes != null) ? this.bytes.asReadOnlyBuffer() : null;
        }

        /** Leaves out the content, which can hold a game's secrets. */
        @Override
        public String toString() {
            return this.client.name() + " #" + this.number + " " + this.kind
                    + ((this.type != null) ? " " + LogText.of(this.type) : "");
        }
    }

    /** What can happen on a socket. */
    enum Kind {
        /** The socket opened, and is not yet authenticated. */
        OPENED,
        /** The client sent a frame. */
        SENT,
        /** A frame arrived. */
        RECEIVED,
        /** The socket ended, from either side. */
        CLOSED
    }
}
