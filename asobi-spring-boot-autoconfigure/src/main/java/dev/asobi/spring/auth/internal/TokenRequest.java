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

/** One trip to the server for a token: steps that run one after another and hold no thread while they wait in line. */
final class TokenRequest {

    private final SignInWork work;

    private final boolean urgent;

    private final CompletableFuture<Void> over = new CompletableFuture<>();

    private boolean background;

    private boolean abandoned;

    private @Nullable CompletableFuture<Void> turn;

    TokenRequest(SignInWork work, boolean urgent, boolean background) {
        this.work = work;
        this.urgent = urgent;
        this.background = background;
    }

    /** Runs a step that makes no rate-limited call. */
    <T> CompletableFuture<T> begin(Supplier<T> step) {
        return submit(step, this.urgent);
    }

    /** Makes a call in its turn, and again for as long as it is refused for rate. */
    <T> CompletableFuture<T> call(RateLimiter pacer, Supplier<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        queue(pacer, call, result, this.urgent);
        return result;
    }

    /** Someone now waits for the result. */
    void hurry() {
        synchronized (this) {
            if (!this.background) {
                return;
            }
            this.background = false;
        }
        leaveLine();
    }

    /** Cancels the steps not yet begun. A call on its way is left to finish, since its tokens must not be lost. */
    void abandon() {
        synchronized (this) {
            this.abandoned = true;
        }
        leaveLine();
    }

    CompletableFuture<Void> over() {
        return this.over;
    }

    /** Makes one call and tells the pacer how it went. */
    static <T> T reporting(RateLimiter pacer, Supplier<T> call) {
        try {
            T value = call.get();
            pacer.admitted();
            return value;
        } catch (AsobiException ex) {
            if (AuthFailures.hasStatus(ex, 429)) {
                pacer.refused(AsobiHttp.retryAfter(ex));
            } else if (ex.status() != null) {
                pacer.admitted();
            }
            throw ex;
        }
    }

    private <T> void queue(RateLimiter pacer, Supplier<T> call, CompletableFuture<T> result, boolean first) {
        CompletableFuture<Void> next = joinLine(pacer, first);
        if (next == null) {
            result.cancel(false);
            return;
        }
        next.whenComplete((ignored, left) -> {
            if (left != null) {
                queue(pacer, call, result, first);
            } else {
                attempt(pacer, call, result);
            }
        });
    }

    private <T> void attempt(RateLimiter pacer, Supplier<T> call, CompletableFuture<T> result) {
        // Ahead of requests not yet begun, so that the first bots play while the last still wait.
        submit(() -> reporting(pacer, call), true).whenComplete((value, failure) -> {
            if (failure == null) {
                result.complete(value);
            } else if (AuthFailures.hasStatus(failure, 429)) {
                queue(pacer, call, result, true);
            } else {
                result.completeExceptionally(failure);
            }
        });
    }

    private <T> CompletableFuture<T> submit(Supplier<T> step, boolean ahead) {
        try {
            return this.work.submit(
                    () -> {
                        if (isAbandoned()) {
                            throw new CancellationException();
                        }
                        return step.get();
                    },
                    ahead);
        } catch (RejectedExecutionException ex) {
            return CompletableFuture.failedFuture(ex);
        }
    }

    private synchronized @Nullable CompletableFuture<Void> joinLine(RateLimiter pacer, boolean first) {
        if (this.abandoned) {
            return null;
        }
        this.turn = pacer.acquire(this.background ? Priority.LOW : (first ? Priority.HIGH : Priority.NORMAL));
        return this.turn;
    }

    private void leaveLine() {
        CompletableFuture<Void> waiting;
        synchronized (this) {
            waiting = this.turn;
        }
        if (waiting != null) {
            waiting.cancel(false);
        }
    }

    private synchronized boolean isAbandoned() {
        return this.abandoned;
    }
}
