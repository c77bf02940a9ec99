package dev.asobi.spring.support.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What crosses a client's sockets. The meters, a load run, the frame taps and the flight recorder all hear this. What
 * only one of them needs is in {@link ClientMeters} or {@link LoadMonitor}. The methods of all three are mostly called
 * on a socket's thread and under the client's lock, so they must be quick and must not call the client.
 */
public interface ClientEvents {

    ClientEvents NONE = new ClientEvents() {};

    /** The WebSocket handshake has succeeded. The socket is not authenticated yet. */
    default void socketOpened() {}

    /** A socket that had opened has ended, for any reason. */
    default void socketClosed(String reason) {}

    /** A frame was sent. A token in it is masked, which makes the text {@code maskedBytes} shorter than it was. */
    default void frameSent(String type, byte[] text, int maskedBytes) {}

    /**
     * A frame arrived, whose type is {@code null} if it cannot be read. The buffer is valid during the call only, and
     * its position must not be moved.
     */
    default void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {}

    /** A frame was not sent, or not delivered. */
    default void frameDropped(DropReason reason) {}

    /** Returns what tells this listener and then another. Adding {@link #NONE} allocates nothing. */
    default ClientEvents and(ClientEvents other) {
        return (other == NONE) ? this : new CompositeClientEvents(this, other);
    }

    /** Why a frame was dropped. */
    enum DropReason {
        /** Received, and could not be read. */
        MALFORMED,
        /** Received, and made way for a newer tick, ack or state in a full lane. */
        SHED,
        /** Received, and found the lane full. */
        LANE_FULL,
        /** Received, and cost the view a zone for which it had no room. */
        VIEW_FULL,
        /** Not sent: no socket. */
        DISCONNECTED,
        /** Not sent: in no world or match. */
        NOT_JOINED,
        /** Not sent: offered faster than the frame limit allows. */
        OVER_LIMIT,
        /** Sent, and refused by the server for its rate. */
        RATE_LIMITED
    }

    /** Why an authenticated socket was lost. */
    enum ReconnectCause {
        CLOSED,
        SILENT,
        ERROR,
        FRAME_TOO_LARGE
    }
}
