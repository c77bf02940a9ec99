package dev.asobi.spring.extension.internal;

import java.util.concurrent.CompletableFuture;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.future.FutureKt;
import org.jspecify.annotations.Nullable;

/** Suspends a Kotlin caller until its reply comes. It is loaded only for a method that suspends. */
final class SuspendingCalls {

    private SuspendingCalls() {}

    /** Returns what a suspending function returns to the JVM. Cancelling the coroutine cancels the reply. */
    @SuppressWarnings("unchecked")
    static @Nullable Object await(CompletableFuture<?> reply, @Nullable Object continuation) {
        CompletableFuture<Object> result = reply.thenApply((value) -> (value != null) ? value : Unit.INSTANCE);
        result.whenComplete((value, failure) -> reply.cancel(false));
        return FutureKt.await(result, (Continuation<Object>) continuation);
    }
}
