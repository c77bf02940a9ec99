package dev.asobi.spring.support.internal;

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All that a client reports about itself: to meters, a load run, the frame taps and the flight recorder. Methods are
 * mostly called on a socket's thread and under the client's lock, so they must be quick and must not call the client.
 *
 * <p>To add a meter, name it in {@code AsobiMeter} and record it in {@code GroupMeters}. If no method here reports what
 * it measures, add one, forward it in {@link CompositeClientEvents}, and call it on {@code Connection.events()}.
 */
public interface ClientEvents {

    ClientEvents NONE = new ClientEvents() {};

    /** A connection attempt begins. It starts with a sign-in unless the client holds a token. */
    default void attemptStarted(boolean signsIn) {}

    /** The attempt has a token. */
    default void signedIn() {}

    /** The attempt has its permit from the connect limiter, and opens a socket. */
    default void socketOpening() {}

    /** The WebSocket handshake has succeeded. The socket is not authenticated yet. */
    default void socketOpened() {}

    /** A socket that had opened has ended, for any reason. */
    default void socketClosed(String reason) {}

    /** A sign-in or a socket has failed before it was authenticated. */
    default void attemptFailed(Throwable cause) {}

    /** An authenticated socket was lost, and another will be opened. */
    default void reconnecting(ReconnectCause cause) {}

    /** The client has ceased to be connected against its will. Fired before the calls on the socket fail. */
    default void socketLost() {}

    /** The application has disconnected the client. */
    default void stopped() {}

    /** Reports whether the player is where its plan says, and whether it is in a match. May repeat itself. */
    default void placed(boolean inPlace, boolean inMatch) {}

    /** A frame was sent. A token in it is masked, which makes the text {@code maskedBytes} shorter than it was. */
    default void frameSent(String type, byte[] text, int maskedBytes) {}

    /**
     * A frame arrived, whose type is {@code null} if it cannot be read. The buffer is valid during the call only, and
     * its position must not be moved.
     */
    default void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {}

    /** A frame was not sent, or not delivered. */
    default void frameDropped(DropReason reason) {}

    /** A frame that expects an answer is being sent. */
    default void called(String type, CompletableFuture<?> reply) {}

    /** The server has answered a heartbeat. */
    default void heartbeatAnswered(long roundTripNanos) {}

    /** The server has refused a frame. */
    default void refused(String reason) {}

    /** World input was sent with a stamp. */
    default void inputSent(long stamp) {}

    /** An ack has come. It is not certain while its number could be the game's own rather than a stamp. */
    default void inputAcknowledged(long seq, boolean isCertain) {}

    /** An ack has covered an input that was sent this long ago. */
    default void ackLagMeasured(long lagNanos) {}

    /** An ack has named a number that was never sent. */
    default void strayAck(long seq) {}

    /** An ack has come from a game that acks numbers of its own, so no lag can be measured. */
    default void gameAcksOwnNumbers() {}

    /** The player may have left its zone's ring, which loses the acks of the input sent so far. */
    default void acksMayBeLost() {}

    /** A tick of the world has arrived. */
    default void worldTicked(long tick) {}

    /** A zone's sequence of ticks has a gap. */
    default void worldGap() {}

    /** The player is no longer in its world. */
    default void leftWorld() {}

    /** A matchmaker ticket has led to a match. */
    default void matched(long waitNanos) {}

    /** A state of the match has followed another. */
    default void matchStateReceived(long intervalNanos) {}

    /** A schedule was due. It is skipped if its previous run has not finished. */
    default void scheduleDue(boolean skipped) {}

    /** A listener or a schedule has run. */
    default void listenerRan(String topic, boolean succeeded, long nanos) {}

    /** A listener, schedule or routine has failed, or an event could not be given to one. */
    default void botFailed(String topic, @Nullable Method method, Throwable cause) {}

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
