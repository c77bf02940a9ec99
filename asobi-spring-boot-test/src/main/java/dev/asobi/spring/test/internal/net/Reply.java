package dev.asobi.spring.test.internal.net;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response. */
public record Reply(int status, Map<String, String> headers, String body) {

    public static Reply empty(int status) {
        return new Reply(status, Map.of(), "");
    }

    public static Reply ok(JsonNode body) {
        return json(200, body);
    }

    public static Reply json(int status, JsonNode body) {
        return new Reply(status, Map.of("content-type", "application/json"), body.toString());
    }

    public static Reply of(Refusal refusal) {
        return json(refusal.status(), refusal.body());
    }

    /** What a handler that crashed answers: a 500 with no error object. */
    public static Reply crash() {
        ObjectNode body = Json.object("stacktrace", List.of());
        List.of("message", "status", "title", "extra_msg").forEach(field -> body.put(field, "undefined"));
        return json(500, body);
    }

    public Reply withHeader(String name, long value) {
        Map<String, String> headers = new LinkedHashMap<>(this.headers);
        headers.put(name, Long.toString(value));
        return new Reply(this.status, headers, this.body);
    }
}
