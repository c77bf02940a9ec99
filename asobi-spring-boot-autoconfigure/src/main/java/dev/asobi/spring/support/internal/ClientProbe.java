package dev.asobi.spring.support.internal;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Hears what one client does, for a load run. Unlike a {@link ClientObserver} it hears when a wait begins, and so can
 * count one that never ends. Mostly called under the client's lock, so it must be quick and must not call the client.
 */
public interface ClientProbe {

    ClientProbe NONE = new ClientProbe() {};

    /** An attempt to get a socket begins, with a sign-in unless the client holds a token. */
    default void attempting(boolean signsIn) {}

    default void signedIn() {}

    default void dialing() {}

    default void attemptFailed(Throwable cause) {}

    /** Heard before anything that follows from the loss. */
    default void socketLost() {}

    default void placed(boolean inPlace, boolean inMatch) {}

    /** The application has disconnected the client. */
    default void stopped() {}

    default void frameSent(String text) {}

    default void frameReceived(String type, int bytes) {}

    /** A frame that expects an answer has been sent. */
    default void called(String type, CompletableFuture<?> reply) {}

    default void refused(String reason) {}

    default void inputDropped() {}

    default void inputSent(long stamp) {}

    /** An ack has come. It is not certain while its number could be the game's own, and no stamp. */
    default void inputAcknowledged(long seq, boolean isCertain) {}

    /** An ack has named a number that was never sent. */
    default void strayAck(long seq) {}

    default void gameAcksOwnNumbers() {}

    /** The player may have left its zone's ring, which loses the acks of the input sent so far. */
    default void acksMayBeLost() {}

    default void worldTicked(long tick) {}

    default void leftWorld() {}

    /** A schedule was due, and is skipped if its last beat has not finished. */
    default void beat(boolean skipped) {}

    /** A listener, schedule or routine has failed, or an event could not be given to one. */
    default void botFailed(String topic, @Nullable Method method, Throwable cause) {}
}
