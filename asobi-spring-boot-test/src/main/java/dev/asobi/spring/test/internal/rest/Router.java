package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import dev.asobi.spring.test.internal.net.SlidingWindow;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a request through the stubs, the body checks and the rate limits to its route, in that order. */
public final class Router {

    static final String API = "/api/v1";

    private static final Logger logger = System.getLogger(Router.class.getName());

    /** Where the real server has routes that this one lacks. */
    private static final Pattern UNSERVED = Pattern.compile(API
            + "/(friends|groups|iap|matches|matchmaker|tournaments|votes|worlds"
            + "|ops/(features|matches|players/guests/purge|tournaments))(/.*)?");

    private final List<Route> routes = new ArrayList<>();

    /** The replies that a test has put in front of the routes, newest first. */
    private final Deque<Stub> stubs = new ArrayDeque<>();

    private final Limits limits;
    private final Tokens tokens;
    private final Accounts accounts;
    private final ActivityLog activity;
    private final Ids ids;

    public Router(Limits limits, Tokens tokens, Accounts accounts, ActivityLog activity, Ids ids) {
        this.limits = limits;
        this.tokens = tokens;
        this.accounts = accounts;
        this.activity = activity;
        this.ids = ids;
    }

    /** Adds a route that anyone may call. A {@code *} in the path stands for one segment. */
    public void open(String method, String path, Function<Request, Reply> handler) {
        async(method, path, request -> CompletableFuture.completedFuture(handler.apply(request)));
    }

    /** Adds a route under {@code /api/v1} that needs a player's token. */
    void player(String method, String path, BiFunction<Request, Account, Reply> handler) {
        playerAsync(
                method, path, (request, caller) -> CompletableFuture.completedFuture(handler.apply(request, caller)));
    }

    void playerAsync(String method, String path, BiFunction<Request, Account, CompletableFuture<Reply>> handler) {
        async(method, API + path, request -> {
            String playerId = this.tokens.playerOf(request.bearer());
            Account caller = (playerId != null) ? this.accounts.get(playerId) : null;
            if (caller == null) {
                this.activity.refused("unauthenticated");
                return CompletableFuture.completedFuture(Reply.empty(401));
            }
            return handler.apply(request, caller);
        });
    }

    void async(String method, String path, Function<Request, CompletableFuture<Reply>> handler) {
        this.routes.add(new Route(method, Pattern.compile(path.replace("*", "[^/]+")), handler));
    }

    /** Puts a stub in front of the routes and the earlier stubs. Its reply must complete as the server. */
    public void stub(Predicate<Request> matcher, Function<Request, CompletableFuture<Reply>> reply, long times) {
        this.stubs.addFirst(new Stub(matcher, reply, new AtomicLong(times)));
    }

    public void clearStubs() {
        this.stubs.clear();
    }

    public CompletableFuture<Reply> handle(Request request) {
        this.activity.received(request);
        return answer(request).thenApply(reply -> withSession(request, reply));
    }

    /** A client that brings no session to an upgrade is given one. */
    private Reply withSession(Request request, Reply reply) {
        boolean known = ServerCookieDecoder.LAX.decodeAll(request.headers().getOrDefault("cookie", "")).stream()
                .anyMatch(cookie -> cookie.name().equals("session_id"));
        if (reply.status() != 101 || known) {
            return reply;
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("set-cookie", "session_id=" + this.ids.next());
        headers.putAll(reply.headers());
        return new Reply(reply.status(), headers, reply.body());
    }

    private CompletableFuture<Reply> answer(Request request) {
        try {
            CompletableFuture<Reply> stubbed = stubbed(request);
            return (stubbed != null) ? stubbed : route(request);
        } catch (RuntimeException | AssertionError ex) {
            logger.log(Level.WARNING, "The embedded Asobi server failed to answer a request", ex);
            return CompletableFuture.completedFuture(Reply.crash());
        }
    }

    private @Nullable CompletableFuture<Reply> stubbed(Request request) {
        for (Stub stub : this.stubs) {
            if (stub.matcher().test(request)) {
                if (stub.left().decrementAndGet() == 0) {
                    this.stubs.remove(stub);
                }
                return stub.reply().apply(request);
            }
        }
        return null;
    }

    private CompletableFuture<Reply> route(Request request) {
        List<Route> onPath = this.routes.stream()
                .filter(route -> route.path().matcher(request.path()).matches())
                .toList();
        return onPath.stream()
                .filter(route -> route.method().equals(request.method()))
                .findFirst()
                .map(route -> admit(route, request))
                .orElseGet(() ->
                        CompletableFuture.completedFuture(onPath.isEmpty() ? notFound(request) : Reply.empty(405)));
    }

    private static Reply notFound(Request request) {
        if (!UNSERVED.matcher(request.path()).matches()) {
            // Erlang's text reaches the wire as a list of character codes.
            return Reply.json(
                    404, Json.object("message", "Resource not found".chars().toArray()));
        }
        String advice = "The embedded Asobi server does not serve " + request + ". Stub it: server.stub(\""
                + request.method() + "\", \"" + request.path() + "\").json(body).always()";
        logger.log(Level.WARNING, advice);
        return Reply.of(new Refusal(404, "embedded.not_served", "not_served", advice, Json.object()));
    }

    private CompletableFuture<Reply> admit(Route route, Request request) {
        if (request.method().matches("POST|PUT")
                && request.declaresJson()
                && request.json().isMissingNode()) {
            return CompletableFuture.completedFuture(Reply.empty(400));
        }
        SlidingWindow.Verdict verdict =
                request.path().startsWith(API) ? this.limits.check(limitOf(request.path())) : null;
        if (verdict == null) {
            return call(route, request);
        }
        if (!verdict.admitted()) {
            this.activity.refused("http_rate_limited");
            long seconds = verdict.millis() / 1000;
            Refusal refusal = ErrorCode.RATE_LIMITED
                    .refusal(Json.object("retry_after", seconds))
                    .with("retry_after", seconds);
            return CompletableFuture.completedFuture(Reply.of(refusal).withHeader("retry-after", seconds));
        }
        return call(route, request)
                .thenApply(reply -> reply.withHeader("x-ratelimit-remaining", verdict.remaining())
                        .withHeader("x-ratelimit-reset", verdict.millis()));
    }

    private CompletableFuture<Reply> call(Route route, Request request) {
        try {
            return route.handler().apply(request);
        } catch (Refusal refusal) {
            this.activity.refused(refusal.code());
            return CompletableFuture.completedFuture(Reply.of(refusal));
        }
    }

    private static Limits.Limit limitOf(String path) {
        if (path.equals(API + "/auth/register")) {
            return Limits.Limit.REGISTER;
        }
        if (path.equals(API + "/players/me/erase")) {
            return Limits.Limit.ERASE;
        }
        return path.startsWith(API + "/auth/") ? Limits.Limit.AUTH : Limits.Limit.API;
    }

    private record Route(String method, Pattern path, Function<Request, CompletableFuture<Reply>> handler) {}

    private record Stub(
            Predicate<Request> matcher, Function<Request, CompletableFuture<Reply>> reply, AtomicLong left) {}
}
