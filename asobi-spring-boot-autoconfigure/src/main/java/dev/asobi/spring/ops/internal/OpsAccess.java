package dev.asobi.spring.ops.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.protocol.AsobiException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;

/**
 * With what credential, and in whose name, operator calls are made.
 *
 * @param advice what to suspect when the server refuses the credential
 * @param cookies those that lead to one node of a cluster, or {@code null} to let the balancer choose
 */
public record OpsAccess(
        AsobiOpsTokenProvider tokens,
        String advice,
        AsobiOperatorProvider operators,
        @Nullable Cookies cookies) implements Bearer {

    private static final int MAX_NAME = 64;

    /** Creates the access of a secret, which is read again from {@code configured} whenever the server refuses it. */
    public static OpsAccess ofSecret(
            String secret, Supplier<@Nullable String> configured, String property, AsobiOperatorProvider operators) {
        return new OpsAccess(
                new Secret(secret, configured),
                "Either " + property + " is not the server's ops secret, or the server has none",
                operators,
                null);
    }

    public static OpsAccess ofTokens(AsobiOpsTokenProvider tokens, AsobiOperatorProvider operators) {
        return new OpsAccess(
                tokens,
                "Either the AsobiOpsTokenProvider's token has expired or is another server's, or it lacks the capability",
                operators,
                null);
    }

    public OpsAccess withCookies(Cookies cookies) {
        return new OpsAccess(this.tokens, this.advice, this.operators, cookies);
    }

    @Override
    public String token() {
        try {
            return Objects.requireNonNull(this.tokens.token(), "The AsobiOpsTokenProvider returned null")
                    .strip();
        } catch (RuntimeException ex) {
            throw AuthFailures.credentialsUnavailable("Cannot get an ops token", ex);
        }
    }

    @Override
    public String renew(String refused) {
        return token();
    }

    /** Makes a call, and with a secret repeats it once if that has been rotated. */
    <T extends @Nullable Object> T call(Supplier<T> call) {
        return (this.tokens instanceof Secret secret) ? secret.call(call) : call.get();
    }

    static boolean isRefusal(AsobiException failure) {
        return failure.code().equals("forbidden") && !AccessRefusal.isForeign(failure);
    }

    void nameOperator(HttpHeaders headers) {
        String operator = this.operators.operator();
        if (StringUtils.hasText(operator)) {
            headers.set("x-asobi-operator", label(operator.strip()));
        }
    }

    /** The server drops a name that is too long, or holds a comma or anything but printable ASCII. */
    private static String label(String name) {
        StringBuilder label = new StringBuilder();
        for (int point : name.codePoints().toArray()) {
            String character = Character.toString(point);
            boolean plain = point >= ' ' && point <= '~' && point != ',' && point != '%';
            String written = plain ? character : UriUtils.encode(character, StandardCharsets.UTF_8);
            if (label.length() + written.length() > MAX_NAME) {
                break;
            }
            label.append(written);
        }
        return label.toString();
    }

    /**
     * The ops secret, which is read again when the server refuses it. The server knows one secret at a time, so a new one
     * that is configured early must not be used before then.
     */
    private static final class Secret implements AsobiOpsTokenProvider {

        private final Supplier<@Nullable String> configured;

        private volatile String current;

        Secret(String initial, Supplier<@Nullable String> configured) {
            this.current = initial;
            this.configured = configured;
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
                // An action that no extension declares is refused in the same words, so the old secret may still be
                // right.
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
                throw AuthFailures.credentialsUnavailable("The ops secret was refused, and cannot be read again", ex);
            }
        }
    }
}
