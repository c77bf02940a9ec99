package dev.asobi.spring.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;

/** The refusal of an extension call, with the extension's own code and details. */
public class AsobiRpcException extends AsobiException {

    /**
     * Creates a refusal.
     *
     * @param code the extension's code
     * @param message what went wrong
     * @param details the extension's details
     * @param status the HTTP status, or {@code null} over the socket
     */
    public AsobiRpcException(
            String code,
            String message,
            Map<String, ? extends @Nullable Object> details,
            @Nullable HttpStatusCode status) {
        super(code, code, message, details, status, null);
    }
}
