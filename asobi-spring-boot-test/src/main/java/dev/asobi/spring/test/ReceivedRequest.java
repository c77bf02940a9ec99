package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Request;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An HTTP request that the server received. */
public final class ReceivedRequest {

    private final Request request;

    ReceivedRequest(Request request) {
        this.request = request;
    }

    /** Returns the method, such as {@code POST}. */
    public String method() {
        return this.request.method();
    }

    /** Returns the path as it was sent: not decoded, and without the query. */
    public String path() {
        return this.request.path();
    }

    /** Returns the first value of each query parameter, decoded. */
    public Map<String, String> query() {
        return this.request.query();
    }

    /** Returns the headers. Names match in any case. */
    public Map<String, String> headers() {
        return this.request.headers();
    }

    /** Returns the body, which may be empty. */
    public String body() {
        return this.request.body();
    }

    /** Returns the body as JSON, or the missing node if it is not JSON. */
    public JsonNode json() {
        return Json.parse(body().getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return this.request.toString();
    }
}
