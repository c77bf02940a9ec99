package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/** What {@link Placement} hears. A {@code caller} is handed back in {@link Effect.Finish}. */
public sealed interface PlacementEvent {

    /** A socket was authenticated, for the same player as before or for another. */
    record SocketOpened(boolean samePlayer) implements PlacementEvent {}

    /** The socket ended. With no cause, it is making way for the one that {@link Effect.ReplaceSocket} asked for. */
    record SocketLost(@Nullable AsobiException cause) implements PlacementEvent {}

    /** A frame that no {@link Intent} explains: a push, or the reply to a request that the user wrote out. */
    record Received(Frame frame) implements PlacementEvent {}

    /** A frame was answered or refused, or failed in the client. One that timed out can be answered later too. */
    record Answered(
            Intent intent, @Nullable Frame reply, @Nullable AsobiException failure) implements PlacementEvent {}

    /**
     * A zone's keyframe, or a match's first state: the server's word that the player is there. While the client is in no
     * match, it is any state, and shows that an earlier socket holds a seat.
     */
    record Heard(PlaceType type) implements PlacementEvent {}

    /** The player's own entity has been gone from the view since some time, or is back if that is {@code null}. */
    record SelfMissing(@Nullable Long since) implements PlacementEvent {}

    /** The player's own entity is in another zone than before. */
    record ZoneEntered(Zone zone) implements PlacementEvent {}

    /** The deadline has come. It says for how long the oldest world input has had no ack. */
    record Due(long oldestInput) implements PlacementEvent {}

    /** The client stops making joins of its own, since the player is another process's, or starts again. */
    record Paused(boolean isPaused) implements PlacementEvent {}

    /** Another process has left the player in a world, or with {@code null} has taken its world over. */
    record Inherited(@Nullable String worldId) implements PlacementEvent {}

    /** The user joins. */
    record Join(JoinRequest request, Caller caller) implements PlacementEvent {}

    /** The user leaves, or gives up a ticket: the one named, or else the latest. */
    record Leave(PlaceType type, @Nullable String ticket, Caller caller) implements PlacementEvent {}

    /** The user joins a chat channel, or leaves it. */
    record Chat(String channel, boolean join, Caller caller) implements PlacementEvent {}
}
