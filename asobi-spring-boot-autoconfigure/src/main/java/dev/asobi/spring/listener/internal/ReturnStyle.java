package dev.asobi.spring.listener.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;

/** How a method shows that its work is done. */
enum ReturnStyle {
    RETURNS,
    COMPLETES_STAGE,
    COMPLETES_PUBLISHER,
    SUSPENDS;

    static ReturnStyle of(Method method) {
        Class<?> type = method.getReturnType();
        if (type == void.class) {
            return RETURNS;
        }
        if (KotlinDetector.isSuspendingFunction(method)) {
            return SUSPENDS;
        }
        if (CompletionStage.class.isAssignableFrom(type)) {
            return COMPLETES_STAGE;
        }
        Assert.isTrue(
                ClassUtils.isPresent("reactor.core.publisher.Flux", ReturnStyle.class.getClassLoader())
                        && ReactiveResults.supports(type),
                "it must return void, a CompletionStage or a reactive type such as Mono, since nothing would use its result");
        return COMPLETES_PUBLISHER;
    }

    /** Returns the work that a method's result stands for, or {@code null} if none is left. */
    @Nullable
    CompletableFuture<?> workOf(@Nullable Object result) {
        if (this == RETURNS || result == null) {
            return null;
        }
        return (this == COMPLETES_PUBLISHER)
                ? ReactiveResults.subscribe(result)
                : ((CompletionStage<?>) result).toCompletableFuture();
    }

    /** Subscribes to what a reactive method returns. A class of its own, so that it is loaded only where Reactor is present. */
    private static final class ReactiveResults {

        static boolean supports(Class<?> type) {
            return ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
        }

        static CompletableFuture<?> subscribe(Object result) {
            return Flux.from(requireNonNull(
                                    ReactiveAdapterRegistry.getSharedInstance().getAdapter(null, result))
                            .toPublisher(result))
                    .then()
                    .contextCapture()
                    .toFuture();
        }
    }
}
