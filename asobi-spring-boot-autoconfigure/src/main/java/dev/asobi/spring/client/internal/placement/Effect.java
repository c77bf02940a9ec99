package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/** What a state machine wants done. */
public sealed interface Effect {

    /** Send a frame, and report its outcome as {@link PlacementEvent.Answered}. */
    record Send(Message message, Intent intent) implements Effect {}

    /** Give a user's call its outcome, which is a failure, a reply or nothing. */
    record Finish(
            Caller caller, @Nullable Frame reply, @Nullable AsobiException failure) implements Effect {}

    /** Forget the view, the input and all else that belonged to the place of this kind. */
    record Clear(PlaceType type) implements Effect {}

    /** Ask for the keyframe of a zone in view, which the server sends only to a player that hears the zone. */
    record RequestKeyframe() implements Effect {}

    /** Change to a new socket, and report it as {@link PlacementEvent.SocketOpened}. */
    record ReplaceSocket() implements Effect {}

    /** Report this as the cause in the state event, if the client has just lost or failed to reach its place. */
    record SetCause(AsobiException cause) implements Effect {}

    /** Log a sentence that follows the client's name. */
    record Warn(String kind, String text) implements Effect {}
}
