package dev.asobi.spring.service;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** What the published images of Asobi have in common. */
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

    static @Nullable String opsSecret(Map<String, ? extends @Nullable String> environment) {
        String secret = environment.get("ASOBI_OPS_SECRET");
        return StringUtils.hasText(secret) ? secret : null;
    }

    static String url(String host, int port) {
        return "http://" + host + ":" + port;
    }
}
