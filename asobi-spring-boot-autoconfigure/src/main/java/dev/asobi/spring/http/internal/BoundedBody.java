package dev.asobi.spring.http.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/** Collects a reply up to a size and a deadline. The JDK's own timeout ends when the headers arrive. */
final class BoundedBody implements BodySubscriber<byte[]> {

    static final int MAX_BYTES = 128 * 1024 * 1024;

    private final CompletableFuture<byte[]> body = new CompletableFuture<>();

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private final long deadline;

    BoundedBody(long deadline) {
        this.deadline = deadline;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onSubscribe(Flow.Subscription subscription) {
        this.body
                .orTimeout(this.deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                .whenComplete((value, failure) -> {
                    if (failure != null) {
                        subscription.cancel();
                    }
                });
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            if (buffer.remaining() > MAX_BYTES - this.bytes.size()) {
                onError(new IOException("The reply is larger than 128 MiB"));
                return;
            }
            byte[] chunk = new byte[buffer.remaining()];
            buffer.get(chunk);
            this.bytes.writeBytes(chunk);
        }
    }

    @Override
    public void onError(Throwable failure) {
        this.body.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        this.body.complete(this.bytes.toByteArray());
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return this.body;
    }
}
