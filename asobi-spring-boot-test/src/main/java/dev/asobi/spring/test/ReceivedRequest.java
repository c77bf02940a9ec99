package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** An HTTP request that the server received. */
public final class ReceivedRequest {

    private final Request request;

    /** The segments of the path that a stub was given. */
    private final List<String> pattern;

    ReceivedRequest(Request request) {
        this(request, "");
    }

    ReceivedRequest(Request request, String pathPattern) {
        this.request = request;
        this.pattern = List.of(pathPattern.split("/", -1));
    }

    /** Says whether it has this method, and the path of the stub. */
    boolean matches(String method) {
        String[] segments = path().split("/", -1);
        return method().equalsIgnoreCase(method)
                && segments.length == this.pattern.size()
                && IntStream.range(0, segments.length)
                        .allMatch(i -> this.pattern.get(i).startsWith("{")
                                ? !segments[i].isEmpty()
                                : this.pattern.get(i).equals(segments[i]));
    }

    /** Returns the method, such as {@code POST}. */
    public String method() {
        return this.request.method();
    }

    /** Returns the path as it was sent: not decoded, and without the query. */
    public String path() {
        return this.request.path();
    }

    /**
     * Returns the segment that stands for {@code {name}} in the path of the stub that is answering. It is not decoded.
     *
     * @throws IllegalArgumentException if that path has no such variable
     */
    public String pathVariable(String name) {
        int index = this.pattern.indexOf("{" + name + "}");
        Arguments.require(index >= 0, "No stub's path gives " + this + " the variable {" + name + "}");
        return path().split("/", -1)[index];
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
        return Json.parse(body());
    }

    @Override
    public String toString() {
        return this.request.toString();
    }
}
