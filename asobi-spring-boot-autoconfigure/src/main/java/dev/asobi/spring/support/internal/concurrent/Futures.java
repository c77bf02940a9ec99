package dev.asobi.spring.support.internal.concurrent;

import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Helps with the outcome of a future. */
public final class Futures {

    private Futures() {}

    /** Returns what was thrown, without the exceptions in which a future wraps it. */
    public static Throwable unwrap(Throwable failure) {
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        return (wrapper && failure.getCause() != null) ? unwrap(failure.getCause()) : failure;
    }
}
