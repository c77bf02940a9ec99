package dev.asobi.spring.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code error} and {@code rpc.error}. An old server sends only the reason, an extension only the error.
 *
 * @param reason the cause, which tells apart refusals that share a code
 * @param error the code and message, which old servers leave out
 * @param type the type of the frame refused, where the server names it
 */
public record ServerError(
        @Nullable String reason,
        @Nullable Detail error,
        @Nullable String type) {

    /** The server's error object. */
    public record Detail(String code, @Nullable String message, Map<String, @Nullable Object> details) {}
}
