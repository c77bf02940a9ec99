package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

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

    static void requirePathPattern(String path) {
        requirePath(path);
        require(
                Stream.of(path.split("/")).allMatch(segment -> segment.matches("\\{\\w+}|[^{}]*")),
                "A variable is a whole segment, as in /groups/{id}, unlike in " + path);
    }

    static void requireChannel(String channelId) {
        require(
                Chat.isValid(channelId),
                "A channel's id starts with global:, room:, dm:, world:, zone: or prox: and has at most 256 bytes, unlike "
                        + channelId);
    }

    /** Returns the data of an extension's event as JSON, if the real server would send that event. */
    static JsonNode eventData(String event, Object data) {
        JsonNode json = Json.tree(data);
        require(
                event.matches("[\\w-]+\\.[\\w-]+") && event.length() <= 64,
                "An event is named like quests.completed, in at most 64 characters, unlike " + event);
        require(json.isObject(), "An event's data must be an object, but is " + json.getNodeType());
        require(Json.bytes(json).length < 65_536, "An event's data must be under 64 KiB as JSON");
        return json;
    }

    static String httpMethod(String httpMethod) {
        String method = httpMethod.toUpperCase(Locale.ROOT);
        require(
                method.matches("GET|POST|PUT|DELETE"),
                "httpMethod must be GET, POST, PUT or DELETE, but is " + httpMethod);
        return method;
    }
}
