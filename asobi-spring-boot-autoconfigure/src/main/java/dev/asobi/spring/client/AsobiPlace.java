package dev.asobi.spring.client;

import org.jspecify.annotations.Nullable;

/**
 * Where a player is.
 *
 * <p>A client returns to its place by itself. After ten seconds with no tick or state, or when input has waited
 * five seconds for its ack, it asks the server whether the player is still there, and again every ten seconds
 * while that lasts. These times shrink in proportion if {@code asobi.health.max-ack-lag} is below five seconds.
 * {@link AsobiWorld} and {@link AsobiMatch} say how it asks. The questions do not count towards the join limit.
 *
 * <p>The server does not count a join that it refuses for its rate, so the client repeats such a join every second
 * or two. A join that the game refuses does count, so the client repeats it at once, then after about 10 seconds,
 * and from then on every 45 to 50. A higher {@code asobi.limits.joins} shortens those waits in proportion. The
 * client's status keeps the game's reason meanwhile. When the client returns after a dropped socket, a refusal
 * whose reason it does not know is tried for 90 seconds.
 *
 * <p>After your code leaves a place or cancels a ticket, the client counts as ready, and any join of yours that
 * was waiting to be repeated is cancelled.
 *
 * @param kind what kind of place it is
 * @param id the world's, match's or ticket's id; the server does not name a world that it resumes for a new process
 * @param mode the game mode, if known
 */
public record AsobiPlace(
        Kind kind, @Nullable String id, @Nullable String mode) {

    /** The kinds of place. */
    public enum Kind {
        /** A world. */
        WORLD,
        /** A match. */
        MATCH,
        /** The matchmaker's queue. */
        QUEUE
    }
}
