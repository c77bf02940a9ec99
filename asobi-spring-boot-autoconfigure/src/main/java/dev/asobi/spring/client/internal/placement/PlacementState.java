package dev.asobi.spring.client.internal.placement;

import org.jspecify.annotations.Nullable;

/**
 * Where the player stands with one kind of place. Only {@link Place} changes it, by the table below. While joining or
 * backing off, no membership means the configured place.
 *
 * <table>
 * <caption>Transitions</caption>
 * <tr><th>From<th>When<th>To
 * <tr><td>any<td>the server seats the player: a join's reply, a match from the matchmaker, or a resumed world's
 *     keyframe<td>In
 * <tr><td>any<td>the user leaves<td>Out, or Suspended if it was the configured place
 * <tr><td>any but Suspended<td>the place finishes, the ticket is used, or another player signs in<td>Out
 * <tr><td>any but Suspended<td>the socket ends<td>AwaitingResume if there is a way to rejoin, else Out
 * <tr><td>any<td>another process hands its world over<td>In if present, else AwaitingResume
 * <tr><td>any but Suspended<td>another process takes the world over<td>Out
 * <tr><td>Suspended<td>the user joins any place<td>Out
 * <tr><td>Out<td>a ticket has expired or failed, or the game has refused the matched player<td>BackingOff
 * <tr><td>Out, AwaitingResume, BackingOff<td>the place is wanted, no resume is pending, and the backoff and the
 *     join limit allow it<td>Joining
 * <tr><td>Joining<td>a rejoin finds the world full, or a join by mode finds the player in another world<td>Probing
 *     (absent)
 * <tr><td>Joining<td>a rejoin finds the match full<td>AwaitingSeat
 * <tr><td>Joining<td>the place is gone, has finished or refuses the rejoin, or refusals have lasted 90 s<td>give
 *     up
 * <tr><td>Joining<td>any other failure<td>BackingOff
 * <tr><td>AwaitingSeat<td>the match's states came and have stopped, so the player's old seat is free<td>BackingOff
 * <tr><td>AwaitingSeat<td>no state came, or 90 s have passed<td>give up
 * <tr><td>In<td>the place is silent, input has no ack, the matchmaker named it, or a channel needs its
 *     id<td>Probing (present)
 * <tr><td>In, Probing (present)<td>the server says that the player is not in it, or its entity is missing for too
 *     long<td>lost
 * <tr><td>In<td>a match has not started, or a ticket has no match, after 65 s<td>lost
 * <tr><td>Probing (present)<td>member, or no clear answer (three in a row can replace the socket)<td>In
 * <tr><td>Probing (absent)<td>not a member of the full world<td>give up
 * <tr><td>Probing (absent)<td>any other answer<td>BackingOff
 * </table>
 *
 * <p>"Lost" is BackingOff, due at once, if there is a way to rejoin, else Out. "Give up" is BackingOff towards another
 * place of the same mode if the player joined by mode and the id was known, else Out. A user's own join does not pass
 * through Joining: {@link UserJoins} holds it until its reply.
 */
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
    record Suspended() implements PlacementState {}

    /** The socket ended. The next one may be resumed, and else joins. */
    record AwaitingResume(Membership membership) implements PlacementState {}

    /** The client's own join is waiting for its reply. */
    record Joining(@Nullable Membership membership, Intent.Join join) implements PlacementState {}

    /** The client will join again at {@code until}. */
    record BackingOff(@Nullable Membership membership, long until) implements PlacementState {}

    /**
     * The match to return to is full. Its states reach every socket of a player that has a seat, so the client listens.
     *
     * @param until when the states will have been missing for long enough
     */
    record AwaitingSeat(Membership membership, long until) implements PlacementState {}

    /** The server has said that the player is there. */
    record In(Membership membership) implements PlacementState {

        @Override
        public boolean isPresent() {
            return true;
        }
    }

    /** A probe is waiting for its answer: about a silent place if present, else about why a join was refused. */
    record Probing(Membership membership, Intent.Probe probe, boolean isPresent) implements PlacementState {}
}
