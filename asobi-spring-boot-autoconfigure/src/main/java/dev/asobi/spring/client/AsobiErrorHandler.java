package dev.asobi.spring.client;

import dev.asobi.spring.protocol.AsobiException;

/** A bean that is told when a listener, schedule or routine throws, a payload does not bind, or a full lane drops an event. */
@FunctionalInterface
public interface AsobiErrorHandler {

    /**
     * Handles a failure, possibly for many clients at once.
     *
     * @param client whose listener it was
     * @param topic the event's topic, {@code scheduled} or {@code routine}
     * @param failure what was thrown, or an {@link AsobiException} with the code {@code payload_mismatch},
     *     {@code lane_full} or {@code too_many_routines}
     */
    void handle(AsobiClient client, String topic, Throwable failure);
}
