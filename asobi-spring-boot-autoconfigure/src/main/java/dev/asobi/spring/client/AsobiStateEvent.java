package dev.asobi.spring.client;

import dev.asobi.spring.protocol.AsobiException;
import org.jspecify.annotations.Nullable;

/**
 * Published on a client's lane, as an application event and on the topic {@code client.state}, when its state or
 * {@code inPlace} changes. Components may be added, so the constructor is outside the compatibility promise.
 *
 * <p>A dropped socket gives three events: {@code RECONNECTING}, then {@code CONNECTED}, and then {@code CONNECTED}
 * with {@code inPlace} true once the client is back where it was.
 *
 * @param client the client
 * @param previous the state before
 * @param state the state now
 * @param inPlace whether it is connected and is where it should be: after a drop, this marks the return
 * @param cause why it lost its socket or place, or gave up
 */
public record AsobiStateEvent(
        AsobiClient client,
        AsobiState previous,
        AsobiState state,
        boolean inPlace,
        @Nullable AsobiException cause) {}
