package dev.asobi.spring.service;

import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingFunction;

/** Reads the address and the ops secret of an Asobi container from its environment variables. */
final class AsobiImage {

    /** The repositories without their registry, as Spring Boot matches them, and a plain name for any other image. */
    static final List<String> CONNECTION_NAMES = List.of("widgrensit/asobi", "widgrensit/asobi_lua", "asobi");

    private static final int DEFAULT_PORT = 8084;

    private AsobiImage() {}

    /** Returns the port inside a container with this environment. */
    static int port(Map<String, ? extends @Nullable String> environment) {
        String port = environment.get("ASOBI_PORT");
        return StringUtils.hasText(port) ? Integer.parseInt(port.strip()) : DEFAULT_PORT;
    }

    /** Finds the secret as the server does: a file comes first, and one that cannot be read means that there is none. */
    static @Nullable String opsSecret(
            Map<String, ? extends @Nullable String> environment, ThrowingFunction<String, byte[]> files) {
        String file = environment.get("ASOBI_OPS_SECRET_FILE");
        if (StringUtils.hasLength(file)) {
            try {
                String secret = new String(files.applyWithException(file), StandardCharsets.UTF_8).strip();
                return secret.isEmpty() ? null : secret;
            } catch (Exception ex) {
                LogFactory.getLog(AsobiImage.class)
                        .warn(
                                "Cannot read ASOBI_OPS_SECRET_FILE (%s) in the container, so set asobi.ops.secret for operator calls: %s"
                                        .formatted(LogText.of(file), LogText.of(ex)));
                return null;
            }
        }
        String secret = environment.get("ASOBI_OPS_SECRET");
        return StringUtils.hasText(secret) ? secret : null;
    }

    static String url(String host, int port) {
        return "http://" + host + ":" + port;
    }
}
