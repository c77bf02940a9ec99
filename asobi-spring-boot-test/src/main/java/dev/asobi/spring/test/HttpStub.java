package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import dev.asobi.spring.test.internal.rest.Router;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A canned or computed response, which takes effect on {@link #once()}, {@link #times} or {@link #always()}. Stubs come before rate
 * limits, token checks and the server's own routes, {@code /ws} included. Where several match, the newest answers.
 *
 * <pre>{@code
 * server.stub("POST", "/api/v1/auth/login").status(429).header("retry-after", "2").times(3);
 * server.stub("GET", "/api/v1/groups/{id}").answer((request) -> Map.of("id", request.pathVariable("id"))).always();
 * }</pre>
 */
public final class HttpStub {

    private static final Logger logger = System.getLogger(HttpStub.class.getName());

    private final ServerLoop loop;

    private final Router router;

    private final Predicate<ReceivedRequest> requests;

    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private int status = 200;

    private String body = "";

    private @Nullable Function<ReceivedRequest, ? extends @Nullable Object> answer;

    private final String pathPattern;

    /** @param pathPattern the path with its variables, or empty if only the predicate decides */
    HttpStub(ServerLoop loop, Router router, Predicate<ReceivedRequest> requests, String pathPattern) {
        this.loop = loop;
        this.router = router;
        this.requests = requests;
        this.pathPattern = pathPattern;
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
        this.answer = null;
        this.headers.putIfAbsent("content-type", "application/json");
        return this;
    }

    /** Sets the body to a value that Jackson writes, with snake_case property names. */
    public HttpStub json(Object value) {
        return body(Json.tree(value).toString());
    }

    /**
     * Computes the body for each request, as a value that Jackson writes like that of {@link #json}; {@code null} gives
     * no body. The function runs where an {@link RpcHandler} does, off the server's thread and for several requests at
     * once. So it may block, and call the server. In virtual time it takes no time, unless it waits in
     * {@link EmbeddedAsobiServer#sleep}. It can throw an
     * {@link ExtensionRefusal} to answer with an error. Anything else that it throws is logged, and answered with 500.
     */
    public HttpStub answer(Function<ReceivedRequest, ? extends @Nullable Object> answer) {
        body("");
        this.answer = answer;
        return this;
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
        install(Long.MAX_VALUE);
    }

    private void install(long count) {
        Reply fixed = new Reply(this.status, Map.copyOf(this.headers), this.body);
        Predicate<Request> matcher = request -> this.requests.test(new ReceivedRequest(request, this.pathPattern));
        Function<ReceivedRequest, ? extends @Nullable Object> answer = this.answer;
        Function<Request, CompletableFuture<Reply>> reply = request -> (answer == null)
                ? CompletableFuture.completedFuture(fixed)
                : this.loop.offload(() -> compute(answer, request, fixed));
        this.loop.run(() -> this.router.stub(matcher, reply, count));
    }

    private Reply compute(Function<ReceivedRequest, ? extends @Nullable Object> answer, Request request, Reply head) {
        try {
            Object value = answer.apply(new ReceivedRequest(request, this.pathPattern));
            return new Reply(
                    head.status(),
                    head.headers(),
                    (value != null) ? Json.tree(value).toString() : "");
        } catch (ExtensionRefusal refusal) {
            return Reply.of(refusal.toRefusal());
        } catch (Throwable ex) {
            logger.log(Level.WARNING, "The stub's answer to " + request + " failed", ex);
            return Reply.crash();
        }
    }
}
