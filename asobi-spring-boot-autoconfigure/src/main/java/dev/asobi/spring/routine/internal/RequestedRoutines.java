package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routines of one client that {@code AsobiRoutines} has been asked for. It is used on any thread. */
final class RequestedRoutines implements LaneRunner.Work {

    /** In the work of a routine's {@code call}, that call's result, which is cancelled if the routine stops waiting for it. */
    static final ThreadLocal<@Nullable CompletableFuture<?>> ENCLOSING_CALL = new ThreadLocal<>();

    private final Set<CompletableFuture<?>> unfinished = new HashSet<>();

    private final Routines routines;

    RequestedRoutines(Routines routines) {
        this.routines = routines;
        routines.runner().track(this);
    }

    <T extends @Nullable Object> CompletableFuture<T> run(Function<Routine, T> steps) {
        CompletableFuture<T> result = new CompletableFuture<>();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        try {
            admit(ended);
        } catch (AsobiException ex) {
            return CompletableFuture.failedFuture(ex);
        }
        CallStarter starter = new CallStarter(
                this.routines,
                "AsobiRoutines.run",
                body(steps, result),
                this.routines.play().leaveCount(),
                null);
        result.whenComplete((value, failure) -> {
            if (result.isCancelled() && starter.done.complete(null)) {
                this.routines.scheduleReconcile();
            }
        });
        starter.done.whenComplete((nothing, failure) -> {
            synchronized (this) {
                this.unfinished.remove(ended);
            }
            if (failure != null) {
                result.completeExceptionally(failure);
            }
            result.cancel(false);
            ended.complete(null);
        });
        CompletableFuture<?> call = ENCLOSING_CALL.get();
        if (call != null) {
            call.whenComplete((value, failure) -> {
                if (call.isCancelled()) {
                    result.cancel(false);
                }
            });
        }
        this.routines.lane().force(() -> {
            if (starter.isOver()) {
                starter.done.complete(null);
            } else {
                this.routines.start(starter, null, Starter.TOPIC);
            }
        });
        return result;
    }

    private synchronized void admit(CompletableFuture<Void> ended) {
        String name = this.routines.client().name();
        int limit = this.routines.client().settings().laneCapacity();
        // After a handover, only a routine that is still finishing, or the work of its call, may start another.
        if (this.routines.play().isStandby()
                && !this.routines.anyRunning((running) -> running.thread.isCurrent() || ENCLOSING_CALL.get() != null)) {
            throw new AsobiException("standby", "This process does not act for " + name + ", so it runs no routine");
        }
        if (this.unfinished.size() >= limit) {
            throw new AsobiException(
                    "lane_full",
                    "%s is at its limit of %d unfinished routines (asobi.lanes.capacity)".formatted(name, limit));
        }
        this.unfinished.add(ended);
    }

    private <T extends @Nullable Object> RoutineBody body(Function<Routine, T> steps, CompletableFuture<T> result) {
        Executor inCallersContext = CallerContext.carryTo(Runnable::run);
        return (routine, event, topic) -> inCallersContext.execute(() -> {
            this.routines.lane().putLogContext();
            try {
                result.complete(steps.apply(routine));
            } catch (Throwable ex) {
                if (!Cancellation.isCauseOf(ex)) {
                    result.completeExceptionally(ex);
                }
            }
        });
    }

    @Override
    public synchronized CompletableFuture<?> whenDone() {
        return CompletableFuture.allOf(this.unfinished.toArray(CompletableFuture<?>[]::new));
    }

    /** Does nothing, since each routine's starter sees that the runner has stopped. */
    @Override
    public void stop() {}
}
