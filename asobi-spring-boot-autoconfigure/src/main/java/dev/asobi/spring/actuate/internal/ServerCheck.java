package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Asks whether the server is ready and accepts the ops secret. It asks only when health or a gauge is read, one request at
 * a time and on another thread, so that a frozen server holds up neither.
 */
public final class ServerCheck {

    /** Half of the time that Kubernetes gives a probe by default. */
    private static final long MAX_WAIT = TimeUnit.MILLISECONDS.toNanos(500);

    private static final Set<String> SECRET_FAILURES =
            Set.of("forbidden", "unauthenticated", "credentials_unavailable");

    private final ServerRuntime runtime;

    private final @Nullable AsobiOps ops;

    private CompletableFuture<?> running = CompletableFuture.completedFuture(null);

    private long startedAt;

    private volatile Result latest = new Result("the server has not answered yet", false);

    /** @param ops the routes that the ops secret opens, if there is one */
    public ServerCheck(ServerRuntime runtime, @Nullable AsobiOps ops) {
        this.runtime = runtime;
        this.ops = ops;
    }

    boolean hasSecret() {
        return this.ops != null;
    }

    /** Returns a new result if one comes soon, or else the one before. */
    Result result() {
        Scheduler scheduler = this.runtime.environment().scheduler();
        CompletableFuture<?> check;
        long deadline;
        synchronized (this) {
            if (this.running.isDone() && !this.runtime.isClosed()) {
                this.startedAt = scheduler.nanoTime();
                this.running = CompletableFuture.runAsync(
                        () -> this.latest = ask(),
                        this.runtime.environment().workers().calls());
            }
            check = this.running;
            deadline = this.startedAt + MAX_WAIT;
        }
        scheduler.awaitDone(check, Math.max(0, deadline - scheduler.nanoTime()));
        return this.latest;
    }

    /** Asks the server whether it is ready, and throws an {@link AsobiException} if not. */
    public void requireReady() {
        this.runtime.auth().http().anonymous().get().uri("/ready").retrieve().toBodilessEntity();
    }

    private Result ask() {
        try {
            requireReady();
        } catch (RuntimeException ex) {
            return new Result((ex instanceof AsobiException) ? String.valueOf(ex.getMessage()) : LogText.of(ex), false);
        }
        try {
            if (this.ops != null) {
                this.ops.stats();
            }
        } catch (AsobiException ex) {
            // A rate limit, or a gateway that closes this one route, says nothing of the secret.
            if (SECRET_FAILURES.contains(ex.code()) && !AccessRefusal.isForeign(ex)) {
                return new Result(String.valueOf(ex.getMessage()), true);
            }
        }
        return new Result(null, false);
    }

    /**
     * What a check found.
     *
     * @param problem {@code null} if all is well
     * @param isSecretRefused whether the problem is the ops secret
     */
    record Result(@Nullable String problem, boolean isSecretRefused) {}
}
