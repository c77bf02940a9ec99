package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Session;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Checks what a test passes in. Spring's {@code Assert} is out of reach, since Spring is optional here. */
final class Arguments {

    private Arguments() {}

    static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    static Duration positive(String name, Duration value) {
        require(value.toMillis() > 0, name + " must be at least a millisecond, but is " + value);
        return value;
    }

    static Duration notNegative(String name, Duration value) {
        require(!value.isNegative(), name + " must not be negative, but is " + value);
        return value;
    }

    static void requirePath(String path) {
        require(path.startsWith("/") && !path.contains("?"), "A path starts with / and has no query, unlike " + path);
    }

    static void requireChannel(String channelId) {
        require(
                Chat.isValid(channelId),
                "A channel's id starts with global:, room:, dm:, world:, zone: or prox: and has at most 256 bytes, unlike "
                        + channelId);
    }

    static String httpMethod(String httpMethod) {
        String method = httpMethod.toUpperCase(Locale.ROOT);
        require(
                method.matches("GET|POST|PUT|DELETE"),
                "httpMethod must be GET, POST, PUT or DELETE, but is " + httpMethod);
        return method;
    }

    static List<Session> connected(Backend backend, String playerId) {
        List<Session> sessions = backend.sessions().of(playerId);
        if (sessions.isEmpty()) {
            throw new IllegalStateException("No player with the id " + playerId + " is connected");
        }
        return sessions;
    }
}
