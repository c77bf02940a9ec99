package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;

/** A refusal of the caller itself, whatever it asked for: by a sign-in route, the operator check or a gateway. */
public final class AccessRefusal extends AsobiException {

    private final boolean foreign;

    public AccessRefusal(
            String code,
            String message,
            Map<String, @Nullable Object> details,
            @Nullable HttpStatusCode status,
            boolean foreign) {
        super(code, code, message, details, status, null);
        this.foreign = foreign;
    }

    /** Says whether a refusal came from a gateway or proxy, and so tells nothing about the token or secret sent. */
    public static boolean isForeign(AsobiException failure) {
        return failure instanceof AccessRefusal refusal && refusal.foreign;
    }
}
