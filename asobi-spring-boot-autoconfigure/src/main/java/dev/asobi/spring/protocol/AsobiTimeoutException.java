package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** No answer came in time. The code is {@code timeout}. */
public class AsobiTimeoutException extends AsobiException {

    private final boolean mayHaveRun;

    /**
     * Creates a timeout.
     *
     * @param message what was waited for
     * @param mayHaveRun whether the call was sent
     * @param cause the cause
     */
    public AsobiTimeoutException(String message, boolean mayHaveRun, @Nullable Throwable cause) {
        super("timeout", message, cause);
        this.mayHaveRun = mayHaveRun;
    }

    /** {@return {@code false} if the call provably never reached the server, so that it is safe to repeat} */
    public boolean mayHaveRun() {
        return this.mayHaveRun;
    }
}
