package dev.asobi.spring.listener.internal;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/** Subscribes to what a reactive method returns. It is loaded only where Reactor is present. */
final class ReactiveResults {

    private ReactiveResults() {}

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
