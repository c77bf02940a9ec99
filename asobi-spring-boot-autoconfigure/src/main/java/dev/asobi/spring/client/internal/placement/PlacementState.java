package dev.asobi.spring.client.internal.placement;

import org.jspecify.annotations.Nullable;

/** Where the player stands with one kind of place. While it is on its way, no membership means the configured place. */
sealed interface PlacementState {

    default @Nullable Membership membership() {
        return null;
    }

    default boolean isPresent() {
        return false;
    }

    /** Returns the time before which the client makes no join of its own. */
    default long until() {
        return 0;
    }

    /** Not there, and with nothing to return to. */
    record Out() implements PlacementState {}

    /** The user left the configured place on purpose, so it is not joined until the user's next join. */
    record Resting() implements PlacementState {}

    /** The socket ended. The next one may be resumed, and else joins. */
    record AwaitingResume(Membership membership) implements PlacementState {}

    record Joining(@Nullable Membership membership, Intent.Join join) implements PlacementState {}

    record BackingOff(@Nullable Membership membership, long until) implements PlacementState {}

    /**
     * The match to return to is full. Its states reach every socket of a player that has a seat, so the client listens.
     *
     * @param until when the states will have been missing for long enough
     */
    record AwaitingSeat(Membership membership, long until) implements PlacementState {}

    record In(Membership membership) implements PlacementState {

        @Override
        public boolean isPresent() {
            return true;
        }
    }

    /** A question is on its way: about a place that is silent, or about why a join was refused. */
    record Asking(Membership membership, Intent.Ask question, boolean isPresent) implements PlacementState {}
}
