package dev.asobi.spring.client;

import org.jspecify.annotations.Nullable;

/**
 * Where a player is.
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
