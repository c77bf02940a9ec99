package dev.asobi.spring.support.internal;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a load run measures of one client. Frames are reported on {@code Connection.events()}, which includes this. */
public interface LoadMonitor extends ClientEvents {

    LoadMonitor OFF = new LoadMonitor() {};

    /** A connection attempt begins. It starts with a sign-in unless the client holds a token. */
    default void attemptStarted(boolean signsIn) {}

    /** The attempt has a token. */
    default void signedIn() {}

    /** The attempt has its permit from the connect limiter, and opens a socket. */
    default void socketOpening() {}

    /** A sign-in or a socket has failed before it was authenticated. */
    default void attemptFailed(Throwable cause) {}

    /** The client has ceased to be connected against its will. Fired before the calls on the socket fail. */
    default void socketLost() {}

    /** The application has disconnected the client. */
    default void stopped() {}

    /** Reports whether the player is where its plan says, and whether it is in a match. May repeat itself. */
    default void placed(boolean inPlace, boolean inMatch) {}

    /** A frame that expects an answer is being sent. */
    default void called(String type, CompletableFuture<?> reply) {}

    /** The server has refused a frame. */
    default void refused(String reason) {}

    /** World input was sent with a stamp. */
    default void inputSent(long stamp) {}

    /** An ack has come. It is not certain while its number could be the game's own rather than a stamp. */
    default void inputAcknowledged(long seq, boolean isCertain) {}

    /** An ack has named a number that was never sent. */
    default void strayAck(long seq) {}

    /** An ack has come from a game that acks numbers of its own, so no lag can be measured. */
    default void gameAcksOwnNumbers() {}

    /** The player may have left its zone's ring, which loses the acks of the input sent so far. */
    default void acksMayBeLost() {}

    /** A tick of the world has arrived. */
    default void worldTicked(long tick) {}

    /** The player is no longer in its world. */
    default void leftWorld() {}

    /** A schedule was due. It is skipped if its previous run has not finished. */
    default void scheduleDue(boolean skipped) {}

    /** A listener, schedule or routine has failed, or an event could not be given to one. */
    default void botFailed(String topic, @Nullable Method method, Throwable cause) {}
}
