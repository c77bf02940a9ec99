package dev.asobi.spring.routine.internal;

import org.jspecify.annotations.Nullable;

/** Unwinds a routine, or the steps of one {@code unless}. It is an error so that code which catches exceptions lets it by. */
final class Cancellation extends Error {

    private static final long serialVersionUID = 1L;

    Cancellation() {
        super("The routine was cancelled. Code that catches this must throw it on", null, false, false);
    }

    /** Says whether a failure is a cancellation, which reflection or a proxy may have wrapped. */
    static boolean isCauseOf(@Nullable Throwable failure) {
        return failure instanceof Cancellation || (failure != null && failure.getCause() instanceof Cancellation);
    }
}
