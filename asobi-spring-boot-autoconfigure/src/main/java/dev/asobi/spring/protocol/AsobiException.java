package dev.asobi.spring.protocol;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedRuntimeException;
import org.springframework.http.HttpStatusCode;

/**
 * Any failure of a call to Asobi: a refusal by the server, by the client on its behalf, or a fault on the way.
 *
 * <p>The message of a refusal gives the reason too, and says so when the server has no mode of the name that was
 * given.
 */
public class AsobiException extends NestedRuntimeException {

    private final String code;

    private final String reason;

    private final transient Map<String, @Nullable Object> details;

    private final @Nullable HttpStatusCode status;

    /**
     * Creates a failure that has no details and did not come over HTTP.
     *
     * @param code the code, which is also the reason
     * @param message what went wrong
     */
    public AsobiException(String code, String message) {
        this(code, message, null);
    }

    /**
     * Creates a failure that has no details and did not come over HTTP.
     *
     * @param code the code, which is also the reason
     * @param message what went wrong
     * @param cause the cause
     */
    public AsobiException(String code, String message, @Nullable Throwable cause) {
        this(code, code, message, Map.of(), null, cause);
    }

    /**
     * Creates a failure.
     *
     * @param code the code
     * @param reason the reason
     * @param message what went wrong
     * @param details the server's details
     * @param status the HTTP status
     * @param cause the cause
     */
    public AsobiException(
            String code,
            String reason,
            String message,
            Map<String, ? extends @Nullable Object> details,
            @Nullable HttpStatusCode status,
            @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.reason = reason;
        this.details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
        this.status = status;
    }

    /** {@return the code to branch on, such as {@code world.not_found}} */
    public String code() {
        return this.code;
    }

    /**
     * {@return the socket's reason, or else the code} Many refusals share the code {@code ws.request_failed} and differ
     * only here.
     */
    public String reason() {
        return this.reason;
    }

    /** {@return what the server added to the error, possibly nothing} */
    public Map<String, @Nullable Object> details() {
        return this.details;
    }

    /** {@return the status of an HTTP refusal, or {@code null} for any other failure} */
    public @Nullable HttpStatusCode status() {
        return this.status;
    }
}
