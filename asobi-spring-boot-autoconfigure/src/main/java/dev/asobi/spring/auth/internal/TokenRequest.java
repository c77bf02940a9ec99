package dev.asobi.spring.auth.internal;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt to get a token: steps that run one after another, and hold no thread while they wait for a permit. */
final class TokenRequest {

    private final SignInExecutor executor;

    private final boolean urgent;

    private final CompletableFuture<Void> finished = new CompletableFuture<>();

    private boolean background;

    private volatile boolean abandoned;

    private volatile @Nullable CompletableFuture<Void> permit;

    TokenRequest(SignInExecutor executor, boolean urgent, boolean background) {
        this.executor = executor;
        this.urgent = urgent;
        this.background = background;
    }

    /** Runs a step that makes no rate-limited call. */
    <T> CompletableFuture<T> run(Supplier<T> step) {
        return submit(step, this.urgent);
    }

    /** Makes a call once it has a permit, and again for as long as it is refused for rate. */
    <T> CompletableFuture<T> call(RateLimiter limiter, Supplier<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        queue(limiter, call, result, this.urgent);
        return result;
    }

    /** Raises a background refresh to normal priority, since a caller now waits for it. */
    void raisePriority() {
        synchronized (this) {
            if (!this.background) {
                return;
            }
            this.background = false;
        }
        cancelPermit();
    }

    /** Cancels the steps not yet begun. A call on its way is left to finish, since its tokens must not be lost. */
    void abandon() {
        synchronized (this) {
            this.abandoned = true;
        }
        cancelPermit();
    }

    CompletableFuture<Void> finished() {
        return this.finished;
    }

    /** Makes one call and tells the limiter how it went. */
    static <T> T callAndReport(RateLimiter limiter, Supplier<T> call) {
        try {
            T value = call.get();
            limiter.admitted();
            return value;
        } catch (AsobiException ex) {
            if (AuthFailures.hasStatus(ex, 429)) {
                limiter.refused(AsobiHttp.retryAfter(ex));
            } else if (ex.status() != null) {
                limiter.admitted();
            }
            throw ex;
        }
    }

    private <T> void queue(RateLimiter limiter, Supplier<T> call, CompletableFuture<T> result, boolean first) {
        CompletableFuture<Void> next = acquirePermit(limiter, first);
        if (next == null) {
            result.cancel(false);
            return;
        }
        next.whenComplete((ignored, cancelled) -> {
            if (cancelled != null) {
                queue(limiter, call, result, first);
            } else {
                attempt(limiter, call, result);
            }
        });
    }

    private <T> void attempt(RateLimiter limiter, Supplier<T> call, CompletableFuture<T> result) {
        // Ahead of requests not yet begun, so that the first bots play while the last still wait.
        submit(() -> callAndReport(limiter, call), true).whenComplete((value, failure) -> {
            if (failure == null) {
                result.complete(value);
            } else if (AuthFailures.hasStatus(failure, 429)) {
                queue(limiter, call, result, true);
            } else {
                result.completeExceptionally(failure);
            }
        });
    }

    private <T> CompletableFuture<T> submit(Supplier<T> step, boolean ahead) {
        try {
            return this.executor.submit(
                    () -> {
                        if (this.abandoned) {
                            throw new CancellationException();
                        }
                        return step.get();
                    },
                    ahead);
        } catch (RejectedExecutionException ex) {
            return CompletableFuture.failedFuture(ex);
        }
    }

    private synchronized @Nullable CompletableFuture<Void> acquirePermit(RateLimiter limiter, boolean first) {
        if (this.abandoned) {
            return null;
        }
        this.permit = limiter.acquire(this.background ? Priority.LOW : (first ? Priority.HIGH : Priority.NORMAL));
        return this.permit;
    }

    private void cancelPermit() {
        CompletableFuture<Void> waiting = this.permit;
        if (waiting != null) {
            waiting.cancel(false);
        }
    }
}
