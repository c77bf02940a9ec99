package dev.asobi.spring.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code error} and {@code rpc.error}. An old server sends only the reason, an extension only the error. */
public record ServerError(@Nullable String reason, @Nullable Detail error) {

    /** The server's error object. */
    public record Detail(String code, @Nullable String message, Map<String, @Nullable Object> details) {}
}
