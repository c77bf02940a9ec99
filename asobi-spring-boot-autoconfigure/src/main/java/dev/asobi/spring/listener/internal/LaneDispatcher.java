package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.CancellableContinuation;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.Delay;
import kotlinx.coroutines.DelayKt;
import kotlinx.coroutines.DisposableHandle;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.future.FutureKt;
import org.jspecify.annotations.Nullable;

/**
 * Resumes one call of a suspending method on its client's lane, under the trace that it began in. Its delays and
 * timeouts keep the client's time, which may be virtual. It is loaded only for a method that suspends.
 */
final class LaneDispatcher extends CoroutineDispatcher implements Delay {

    /** Longer than any application runs, and short enough to add to a clock. */
    private static final long MAX_MILLIS = TimeUnit.DAYS.toMillis(36_500);

    private final Executor lane;

    private final Scheduler scheduler;

    private LaneDispatcher(DefaultAsobiClient client) {
        // A full lane must not turn a resumption away, or the coroutine would never end.
        this.lane = CallerContext.carryTo(client.lane()::force);
        this.scheduler = client.environment().scheduler();
    }

    /** Runs a call on this thread until it first suspends. Cancelling the future cancels the coroutine. */
    static CompletableFuture<?> launch(DefaultAsobiClient client, SuspendingCall call) {
        return FutureKt.future(
                GlobalScope.INSTANCE,
                (CoroutineContext) new LaneDispatcher(client),
                CoroutineStart.UNDISPATCHED,
                (scope, continuation) -> LaneDispatcher.<RuntimeException>unchecked(call, continuation));
    }

    /** Kotlin has no checked exceptions, and the error handler is to get what was thrown. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> @Nullable Object unchecked(SuspendingCall call, Object continuation) throws E {
        try {
            return call.call(continuation);
        } catch (Throwable ex) {
            throw (E) ex;
        }
    }

    @Override
    public void dispatch(CoroutineContext context, Runnable task) {
        this.lane.execute(task);
    }

    /** Abstract in the coroutines library of Spring Boot 4.0. It ends in {@link #scheduleResumeAfterDelay}. */
    @Override
    @SuppressWarnings("deprecation")
    public @Nullable Object delay(long millis, Continuation<? super Unit> continuation) {
        return DelayKt.delay(millis, continuation);
    }

    @Override
    public void scheduleResumeAfterDelay(long millis, CancellableContinuation<? super Unit> continuation) {
        Future<?> timer = after(millis, () -> continuation.resumeUndispatched(this, Unit.INSTANCE));
        continuation.invokeOnCancellation((cause) -> {
            timer.cancel(false);
            return Unit.INSTANCE;
        });
    }

    @Override
    public DisposableHandle invokeOnTimeout(long millis, Runnable task, CoroutineContext context) {
        Future<?> timer = after(millis, task);
        return () -> timer.cancel(false);
    }

    private Future<?> after(long millis, Runnable task) {
        return this.scheduler.schedule(
                () -> this.lane.execute(task), TimeUnit.MILLISECONDS.toNanos(Math.min(millis, MAX_MILLIS)));
    }

    /** A suspending method with all its arguments but the last. */
    interface SuspendingCall {

        @Nullable
        Object call(Object continuation) throws Throwable;
    }
}
