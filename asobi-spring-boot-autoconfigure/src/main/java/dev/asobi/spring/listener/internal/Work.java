package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a method does about one event. */
@FunctionalInterface
interface Work {

    /** Calls the method, and returns what it has left to finish, if anything. */
    @Nullable
    CompletableFuture<?> begin(Delivery event, String topic) throws Throwable;
}
