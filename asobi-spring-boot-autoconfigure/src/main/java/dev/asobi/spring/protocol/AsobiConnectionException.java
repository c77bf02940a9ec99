package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** The server could not be reached, or the connection was lost. The code is {@code connection_lost}. */
public class AsobiConnectionException extends AsobiException {

    private final boolean mayHaveRun;

    /**
     * Creates a connection failure.
     *
     * @param message what happened
     * @param mayHaveRun whether the call was sent
     * @param cause the cause
     */
    public AsobiConnectionException(String message, boolean mayHaveRun, @Nullable Throwable cause) {
        super("connection_lost", message, cause);
        this.mayHaveRun = mayHaveRun;
    }

    /** {@return {@code false} if the call provably never reached the server, so that it is safe to repeat} */
    public boolean mayHaveRun() {
        return this.mayHaveRun;
    }
}
