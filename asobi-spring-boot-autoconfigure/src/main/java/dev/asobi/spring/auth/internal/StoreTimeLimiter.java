package dev.asobi.spring.auth.internal;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.Workers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Puts a time limit on calls to the token store. A call that passes it runs on, and until it ends, other calls fail at once
 * apart from one trial a minute. A store that hangs therefore delays only the first sign-ins.
 */
final class StoreTimeLimiter {

    private static final Duration TRIAL_INTERVAL = Duration.ofMinutes(1);

    private final Executor executor;

    private final Scheduler scheduler;

    private final Duration timeout;

    private int overdue;

    private boolean failing;

    private long nextTrial;

    StoreTimeLimiter(Executor executor, Scheduler scheduler, Duration timeout) {
        this.executor = executor;
        this.scheduler = scheduler;
        this.timeout = timeout;
    }

    /** Returns the call's result, or throws what it threw or that it timed out. */
    <T> T call(Supplier<T> call) {
        if (!mayCall()) {
            throw timedOut();
        }
        CompletableFuture<T> result = CompletableFuture.supplyAsync(call, this.executor);
        try {
            T value = this.scheduler.await(result, this.timeout.toNanos());
            answered(0);
            return value;
        } catch (ExecutionException ex) {
            throw (ex.getCause() instanceof RuntimeException thrown)
                    ? thrown
                    : new IllegalStateException(ex.getCause());
        } catch (TimeoutException ex) {
            becameOverdue();
            result.whenComplete((value, failure) -> answered(1));
            throw timedOut();
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the store", ex);
        }
    }

    private synchronized boolean mayCall() {
        if (!this.failing) {
            return this.overdue < Workers.MAX_OVERDUE_STORE_CALLS;
        }
        long now = this.scheduler.nanoTime();
        if (now - this.nextTrial < 0 || this.overdue >= Workers.MAX_OVERDUE_STORE_CALLS) {
            return false;
        }
        this.nextTrial = now + TRIAL_INTERVAL.toNanos();
        return true;
    }

    private synchronized void becameOverdue() {
        this.overdue++;
        this.failing = true;
        this.nextTrial = this.scheduler.nanoTime() + TRIAL_INTERVAL.toNanos();
    }

    private synchronized void answered(int overdueCalls) {
        this.overdue -= overdueCalls;
        this.failing = false;
    }

    private IllegalStateException timedOut() {
        return new IllegalStateException("The store has not answered within " + this.timeout.toMillis() + " ms");
    }
}
