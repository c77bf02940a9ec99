package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.net.Session;
import java.time.Duration;
import java.util.List;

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

    static List<Session> connected(Backend backend, String playerId) {
        List<Session> sessions = backend.sessions().of(playerId);
        if (sessions.isEmpty()) {
            throw new IllegalStateException("No player with the id " + playerId + " is connected");
        }
        return sessions;
    }
}
