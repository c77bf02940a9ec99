package dev.asobi.spring.test.internal.data;

/** Why the data was not read or changed. The message is for a person. */
@SuppressWarnings("serial")
public final class DataError extends IllegalArgumentException {

    private final String reason;

    DataError(String reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Returns the word that a script or a route tells the cases apart by. */
    public String reason() {
        return this.reason;
    }
}
