package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The ops secret, which is read again when the server refuses it. The server knows one secret at a time, so a new one
 * that is configured early must not be used before then.
 */
final class OpsSecret implements AsobiOpsTokenProvider {

    private final Supplier<@Nullable String> configured;

    private volatile String current;

    OpsSecret(String initial, Supplier<@Nullable String> configured) {
        this.current = initial;
        this.configured = configured;
    }

    static boolean isRefusal(AsobiException failure) {
        return failure.code().equals("forbidden") && !AccessRefusal.isForeign(failure);
    }

    @Override
    public String token() {
        return this.current;
    }

    /** Makes a call, and repeats it if it was refused and the secret has changed. */
    <T extends @Nullable Object> T call(Supplier<T> call) {
        String sent = this.current;
        try {
            return call.get();
        } catch (AsobiException ex) {
            String changed = isRefusal(ex) ? read() : null;
            if (!StringUtils.hasText(changed) || changed.strip().equals(sent.strip())) {
                throw ex;
            }
            this.current = changed;
        }
        try {
            return call.get();
        } catch (AsobiException ex) {
            // An action that no extension declares is refused in the same words, so the old secret may still be right.
            if (isRefusal(ex)) {
                this.current = sent;
            }
            throw ex;
        }
    }

    private @Nullable String read() {
        try {
            return this.configured.get();
        } catch (RuntimeException ex) {
            throw new AsobiException(
                    "credentials_unavailable",
                    "The ops secret was refused, and cannot be read again: " + LogText.of(ex),
                    ex);
        }
    }
}
