package dev.asobi.spring.test.internal.net;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** An HTTP request. The path is as sent, the query is decoded, and header names match in any case. */
public record Request(String method, String path, Map<String, String> query, Map<String, String> headers, String body) {

    public boolean declaresJson() {
        return this.headers.getOrDefault("content-type", "").startsWith("application/json");
    }

    /** The body, or the missing node when it is not JSON or not declared as JSON. */
    public JsonNode json() {
        return declaresJson() ? Json.parse(this.body) : MissingNode.getInstance();
    }

    /** A string field of the body that must be there. */
    public String required(String field) {
        return ErrorCode.MISSING_FIELD.throwIfNull(Json.text(json(), field));
    }

    @Nullable
    public String bearer() {
        String value = this.headers.getOrDefault("authorization", "");
        return value.startsWith("Bearer ") ? value.substring("Bearer ".length()) : null;
    }

    /** A whole number of the query, brought within bounds. Anything else gives the fallback. */
    public long number(String name, long fallback, long min, long max) {
        String value = this.query.getOrDefault(name, "");
        return value.matches("[-+]?\\d+") ? (long) Math.max(min, Math.min(max, Double.parseDouble(value))) : fallback;
    }

    /** A segment of the path, counted back from the last, which is 0. */
    public String segmentFromEnd(int index) {
        String[] segments = this.path.split("/", -1);
        return segments[segments.length - 1 - index];
    }

    @Override
    public String toString() {
        return this.method + " " + this.path;
    }
}
