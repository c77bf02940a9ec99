package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOperatorProvider;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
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
                new OpsSecret(secret, configured),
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
            throw new AsobiException("credentials_unavailable", "Cannot get an ops token: " + LogText.of(ex), ex);
        }
    }

    @Override
    public String renew(String refused) {
        return token();
    }

    <T extends @Nullable Object> T call(Supplier<T> call) {
        return (this.tokens instanceof OpsSecret secret) ? secret.call(call) : call.get();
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
}
