package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * Sends a request with a token, within the rate limit. It repeats only what the server refused before any handler
 * ran: {@code rate_limited} and {@code not_ready} until the timeout, and {@code unauthenticated} once, with a new
 * token.
 */
record AuthorizingInterceptor(
        Bearer bearer, RateLimiter rateLimiter, Scheduler scheduler, Duration timeout, ErrorDecoder errors)
        implements ClientHttpRequestInterceptor {

    private static final Pattern HEADER_TEXT = Pattern.compile("[\\x20-\\x7E]+");

    private static final Duration NOT_READY_PAUSE = Duration.ofMillis(250);

    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        String token = this.bearer.token();
        long deadline = this.scheduler.nanoTime() + this.timeout.toNanos();
        boolean renewed = false;
        AsobiException refusal = null;
        while (true) {
            awaitPermit(request, deadline, refusal);
            authorize(request, token);
            ClientHttpResponse response = execution.execute(request, body);
            int status = response.getStatusCode().value();
            refusal = (status == 401 || status == 429 || status == 503) ? this.errors.of(request, response) : null;
            if (refusal != null && refusal.code().equals("not_ready")) {
                pause(request, deadline);
                continue;
            }
            if (refusal != null && isRateLimit(refusal)) {
                this.rateLimiter.refused(AsobiHttp.retryAfter(refusal));
                continue;
            }
            this.rateLimiter.admitted();
            if (renewed || refusal == null || !isRefusedToken(refusal)) {
                return response;
            }
            String refused = token;
            token = this.bearer.renew(refused);
            if (token.equals(refused)) {
                return response;
            }
            renewed = true;
            refusal = null;
            deadline = this.scheduler.nanoTime() + this.timeout.toNanos();
        }
    }

    /** An extension's own 429, or {@code world.player_limit_reached}, is an answer. */
    private static boolean isRateLimit(AsobiException refusal) {
        return refusal.code().equals("rate_limited") && !(refusal instanceof AsobiRpcException);
    }

    private static boolean isRefusedToken(AsobiException refusal) {
        return refusal.code().equals("unauthenticated")
                && !(refusal instanceof AsobiRpcException)
                && !AccessRefusal.isForeign(refusal);
    }

    private static void authorize(HttpRequest request, String token) {
        // The JDK would quote the whole header in its own complaint.
        if (!HEADER_TEXT.matcher(token).matches()) {
            throw new AsobiException(
                    "unauthenticated",
                    "The token is empty, or holds a line break or another character that a header cannot carry");
        }
        request.getHeaders().setBearerAuth(token);
    }

    /** Only extensions wait for the server's migrations, so the pace of other calls is left alone. */
    private void pause(HttpRequest request, long deadline) {
        this.scheduler.pause(Math.min(NOT_READY_PAUSE.toNanos(), deadline - this.scheduler.nanoTime()));
        if (Thread.currentThread().isInterrupted()) {
            throw new AsobiConnectionException(ErrorDecoder.describe(request) + " was interrupted", false, null);
        }
    }

    private void awaitPermit(HttpRequest request, long deadline, @Nullable AsobiException refusal) {
        long left = deadline - this.scheduler.nanoTime();
        if (refusal != null && left <= AsobiHttp.retryAfter(refusal).toNanos()) {
            throw refusal;
        }
        CompletableFuture<Void> permit = this.rateLimiter.acquire(refusal != null ? Priority.HIGH : Priority.NORMAL);
        try {
            this.scheduler.await(permit, left);
        } catch (TimeoutException | ExecutionException ex) {
            throw (refusal != null)
                    ? refusal
                    : new AsobiTimeoutException(
                            ErrorDecoder.describe(request) + " waited " + this.timeout.toMillis()
                                    + " ms for its turn under asobi.limits.requests",
                            false,
                            null);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AsobiConnectionException(ErrorDecoder.describe(request) + " was interrupted", false, ex);
        } finally {
            permit.cancel(false);
        }
    }
}
