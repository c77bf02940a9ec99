package dev.asobi.spring.http.internal;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.Cookie;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * One client's cookies, for its sockets and HTTP calls alike. A cluster routes by cookie, and a reconnect that lands on
 * another node loses the world. A balancer may also refuse a cookie whose node has gone, so a refusal empties the jar.
 */
public final class Cookies implements ClientHttpRequestInterceptor {

    private static final int MAX_COOKIES = 50;

    private static final Pattern SENDABLE = Pattern.compile("[\\x20-\\x7E]{1,4096}");

    private final List<StoredCookie> cookies = new ArrayList<>(0);

    private final Scheduler clock;

    private volatile @Nullable Cookies ofSocket;

    public Cookies(Scheduler clock) {
        this.clock = clock;
    }

    /** Notes the cookies that lead to the node on which a socket has just opened. */
    public void socketOpened() {
        this.ofSocket = copy();
    }

    /** Returns the cookies as they were when the latest socket opened, which is another object for each socket. */
    public @Nullable Cookies ofSocket() {
        return this.ofSocket;
    }

    /** Returns a jar whose copies of these cookies never expire, since a socket stays on its node when they do. */
    public synchronized Cookies copy() {
        long now = this.clock.nanoTime();
        Cookies copy = new Cookies(this.clock);
        this.cookies.stream()
                .filter((cookie) -> !cookie.hasExpired(now))
                .forEach((cookie) -> copy.cookies.add(
                        new StoredCookie(cookie.name(), cookie.pair(), cookie.path(), now, Long.MAX_VALUE)));
        return copy;
    }

    /** Adds the cookies that are due to a request. */
    public synchronized void addTo(HttpHeaders headers, URI uri) {
        long now = this.clock.nanoTime();
        this.cookies.removeIf((cookie) -> cookie.hasExpired(now));
        String header = this.cookies.stream()
                .filter((cookie) -> cookie.isFor(uri.getRawPath()))
                .map(StoredCookie::pair)
                .collect(Collectors.joining("; "));
        // A request that is sent again still has those of its first try.
        headers.remove(HttpHeaders.COOKIE);
        if (!header.isEmpty()) {
            headers.set(HttpHeaders.COOKIE, header);
        }
    }

    /** Takes in the value of a {@code Set-Cookie} header. */
    public synchronized void keep(String header) {
        Cookie cookie = ClientCookieDecoder.LAX.decode(header);
        if (cookie == null) {
            return;
        }
        long now = this.clock.nanoTime();
        StoredCookie fresh = new StoredCookie(
                cookie.name(),
                cookie.name() + "=" + (cookie.wrap() ? '"' + cookie.value() + '"' : cookie.value()),
                Objects.requireNonNullElse(cookie.path(), "/"),
                now,
                (cookie.maxAge() != Cookie.UNDEFINED_MAX_AGE)
                        ? TimeUnit.SECONDS.toNanos(cookie.maxAge())
                        : Long.MAX_VALUE);
        this.cookies.removeIf((old) -> old.hasExpired(now)
                || (old.name().equals(fresh.name()) && old.path().equals(fresh.path())));
        if (this.cookies.size() < MAX_COOKIES && SENDABLE.matcher(fresh.pair()).matches()) {
            this.cookies.add(fresh);
        }
    }

    /** Takes in the answer to an upgrade that failed. A refusal for rate is routine, and says nothing about a cookie. */
    public void upgradeRefused(int status, HttpHeaders headers) {
        answered(headers, status != 429);
    }

    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        addTo(request.getHeaders(), request.getURI());
        ClientHttpResponse response = execution.execute(request, body);
        answered(response.getHeaders(), isFromBalancer(response.getStatusCode().value(), response.getHeaders()));
        return response;
    }

    /** The server's own refusals are JSON or empty, but for a route that it lacks. */
    private static boolean isFromBalancer(int status, HttpHeaders headers) {
        String type = headers.getFirst(HttpHeaders.CONTENT_TYPE);
        boolean page = type != null && !type.contains("json");
        return (status >= 502 && status <= 504) || (status >= 400 && status != 404 && status != 429 && page);
    }

    private synchronized void answered(HttpHeaders headers, boolean refused) {
        if (refused) {
            this.cookies.clear();
        }
        headers.getOrEmpty(HttpHeaders.SET_COOKIE).forEach(this::keep);
    }

    private record StoredCookie(String name, String pair, String path, long since, long lifetime) {

        boolean hasExpired(long now) {
            return now - this.since >= this.lifetime;
        }

        boolean isFor(String target) {
            return !this.path.startsWith("/")
                    || (target + "/").startsWith(this.path.endsWith("/") ? this.path : this.path + "/");
        }
    }
}
