package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;

/** A refusal of the way in, which is a sign-in, the ops credential or a gateway, and not of what was asked. */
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

    /** Says whether a refusal lacks the server's shape, so that it tells nothing of a token or secret that was sent. */
    public static boolean isForeign(AsobiException failure) {
        return failure instanceof AccessRefusal refusal && refusal.foreign;
    }
}
