package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.internal.placement.Caller;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A user's call, whose join is not sent once its future has been cancelled or has timed out. */
record FutureCaller(CompletableFuture<Frame> future) implements Caller {

    @Override
    public void finish(@Nullable Frame reply, @Nullable AsobiException failure) {
        if (failure != null) {
            this.future.completeExceptionally(failure);
        } else {
            this.future.complete(reply);
        }
    }
}
