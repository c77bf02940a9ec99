package dev.asobi.spring.extension.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.extension.AsobiMethod;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.future.FutureKt;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.Assert;
import org.springframework.util.ConcurrentReferenceHashMap;

/** An {@link AsobiExtension} interface that has been checked, ready to be bound to any number of clients. */
public final class RpcInterface {

    private static final Map<Class<?>, RpcInterface> INSPECTED = new ConcurrentReferenceHashMap<>();

    private static final int MAX_PENDING = 100_000;

    /** Bounds the queue of HTTP calls that wait for a thread. */
    private final Semaphore pending = new Semaphore(MAX_PENDING);

    private final AsobiExtension extension;

    private final Map<Method, ExtensionMethod> calls;

    private RpcInterface(Class<?> type) {
        this.extension = InterfaceProxies.annotation(type, AsobiExtension.class);
        this.calls = InterfaceProxies.inspect(type, (method) -> describe(type, method, this.extension.value()));
    }

    public static RpcInterface of(Class<?> type) {
        return INSPECTED.computeIfAbsent(type, RpcInterface::new);
    }

    private static ExtensionMethod describe(Class<?> type, Method method, String extension) {
        AsobiMethod declared = AnnotatedElementUtils.findMergedAnnotation(method, AsobiMethod.class);
        ExtensionMethod call = new ExtensionMethod(type, method, (declared != null) ? declared.value() : "");
        String prefix = ExtensionMethod.requireName(extension) + ".";
        Assert.isTrue(!call.name().startsWith(prefix), () -> "@AsobiMethod takes the name without '" + prefix + "'");
        return call;
    }

    public boolean needsSocket() {
        return this.extension.transport() == AsobiExtension.Transport.SOCKET;
    }

    public <T> T bind(Class<T> type, AsobiClient client) {
        if (!(client instanceof DefaultAsobiClient managed)) {
            throw new IllegalArgumentException("The client must be one that the library made: in a unit test, mock "
                    + type.getSimpleName() + " itself");
        }
        return InterfaceProxies.create(type, this.calls, (call, arguments) -> {
            String method = this.extension.value() + "." + call.name();
            Object params = call.params(arguments);
            if (!needsSocket() && !call.isAsync()) {
                return call.result(managed.api().rpc(method, params));
            }
            CompletableFuture<?> reply = needsSocket()
                    ? managed.rpc(method, params, ParameterizedTypeReference.forType(call.resultType()))
                    : callOverHttpAsync(managed, method, params, call);
            if (call.suspends()) {
                return SuspendingCalls.await(reply, arguments[arguments.length - 1]);
            }
            return call.isAsync() ? reply : await(method, reply);
        });
    }

    /** Fails the future with the exception itself, as a socket call does. */
    private CompletableFuture<?> callOverHttpAsync(
            DefaultAsobiClient client, String method, Object params, ExtensionMethod call) {
        GameData written;
        try {
            // Written now, since the caller is free to change its object once this returns.
            written = client.json().payload(client.json().write(params));
        } catch (AsobiException ex) {
            return CompletableFuture.failedFuture(ex);
        }
        if (!this.pending.tryAcquire()) {
            return CompletableFuture.failedFuture(new AsobiException(
                    "too_many_requests",
                    method + " was not sent: " + MAX_PENDING + " calls through this interface are unanswered"));
        }
        CompletableFuture<@Nullable Object> reply = client.environment().newFuture();
        CallerContext.carryTo(client.blockingExecutor()).execute(() -> {
            try {
                if (!reply.isDone()) {
                    reply.complete(call.result(client.api().rpc(method, written)));
                }
            } catch (RuntimeException | Error ex) {
                reply.completeExceptionally(ex);
            } finally {
                this.pending.release();
            }
        });
        return reply;
    }

    /** The client's request timeout bounds the wait. */
    private static @Nullable Object await(String method, CompletableFuture<?> reply) {
        try {
            return reply.get();
        } catch (ExecutionException ex) {
            throw (ex.getCause() instanceof RuntimeException cause)
                    ? cause
                    : new AsobiException("internal", method + " failed", ex.getCause());
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AsobiConnectionException(method + " was interrupted", true, ex);
        }
    }

    /** Suspends a Kotlin caller until its reply comes. It is loaded only for a method that suspends. */
    private static final class SuspendingCalls {

        /** Returns what a suspending function returns to the JVM. Cancelling the coroutine cancels the reply. */
        @SuppressWarnings("unchecked")
        static @Nullable Object await(CompletableFuture<?> reply, @Nullable Object continuation) {
            CompletableFuture<Object> result = reply.thenApply((value) -> (value != null) ? value : Unit.INSTANCE);
            result.whenComplete((value, failure) -> reply.cancel(false));
            return FutureKt.await(result, (Continuation<Object>) continuation);
        }
    }
}
