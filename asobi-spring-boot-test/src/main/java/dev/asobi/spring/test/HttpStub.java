package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.rest.Stubs;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A canned response, which takes effect on {@link #once()}, {@link #times} or {@link #always()}. Stubs come before rate
 * limits, token checks and the server's own routes, {@code /ws} included. Where several match, the newest answers.
 *
 * <pre>{@code
 * server.stub("POST", "/api/v1/auth/login").status(429).header("retry-after", "2").times(3);
 * }</pre>
 */
public final class HttpStub {

    private final Backend backend;

    private final Predicate<ReceivedRequest> requests;

    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private int status = 200;

    private String body = "";

    HttpStub(Backend backend, Predicate<ReceivedRequest> requests) {
        this.backend = backend;
        this.requests = requests;
    }

    /** Sets the status. The default is 200. */
    public HttpStub status(int status) {
        Arguments.require(status >= 200 && status <= 599, "status must be from 200 to 599, but is " + status);
        this.status = status;
        return this;
    }

    /** Sets a header. */
    public HttpStub header(String name, String value) {
        Arguments.require(name.matches("[\\w!#$%&'*+.^`|~-]+"), "Not a header name: " + name);
        Arguments.require(value.matches("[\\t -~]*"), "The value of header " + name + " must be printable ASCII");
        this.headers.put(name, value.strip());
        return this;
    }

    /** Sets the body as given. Its content type is JSON unless a header says otherwise. */
    public HttpStub body(String body) {
        this.body = body;
        this.headers.putIfAbsent("content-type", "application/json");
        return this;
    }

    /** Sets the body to a value that Jackson writes, with snake_case property names. */
    public HttpStub json(Object value) {
        return body(Json.tree(value).toString());
    }

    /** Answers the next matching request. */
    public void once() {
        times(1);
    }

    /** Answers that many matching requests. */
    public void times(int count) {
        Arguments.require(count > 0, "count must be positive, but is " + count);
        install(count);
    }

    /** Answers every matching request until the server is {@linkplain EmbeddedAsobiServer#reset() reset}. */
    public void always() {
        install(Stubs.ALWAYS);
    }

    private void install(long count) {
        Reply reply = new Reply(this.status, Map.copyOf(this.headers), this.body);
        this.backend.run(() ->
                this.backend.stubs().add(request -> this.requests.test(new ReceivedRequest(request)), reply, count));
    }
}
