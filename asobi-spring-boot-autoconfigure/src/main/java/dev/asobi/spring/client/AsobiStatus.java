package dev.asobi.spring.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a client. Components may be added, so the constructor is outside the compatibility promise.
 *
 * @param state the state of its socket
 * @param problem why it is not ready, or {@code null} if it is
 * @param place its world, or else its match, or else its queue
 * @param pendingInputs how many inputs await an ack
 * @param oldestInput how long the oldest of those has waited
 * @param ackLag how long the latest acknowledged input waited
 */
public record AsobiStatus(
        AsobiState state,
        @Nullable String problem,
        @Nullable AsobiPlace place,
        int pendingInputs,
        Duration oldestInput,
        @Nullable Duration ackLag) {

    /** {@return whether it is authenticated, is where it should be, and has neither input nor its lane stuck} */
    public boolean ready() {
        return this.problem == null;
    }
}
