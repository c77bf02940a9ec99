package dev.asobi.spring.http.internal;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpHeaders;
import org.springframework.util.FastByteArrayOutputStream;

/** Collects a reply up to a size and a deadline. The JDK's own timeout ends when the headers arrive. */
final class BoundedBody implements BodySubscriber<byte[]> {

    private static final int FIRST_BLOCK = 1024;

    private final CompletableFuture<byte[]> body = new CompletableFuture<>();

    private final FastByteArrayOutputStream bytes;

    private final int maxBytes;

    private final long nanosLeft;

    BoundedBody(ResponseInfo head, int maxBytes, long nanosLeft) {
        long declared =
                head.headers().firstValueAsLong(HttpHeaders.CONTENT_LENGTH).orElse(0);
        // A block of the right size is never copied.
        this.bytes =
                new FastByteArrayOutputStream((declared > 0 && declared <= maxBytes) ? (int) declared : FIRST_BLOCK);
        this.maxBytes = maxBytes;
        this.nanosLeft = nanosLeft;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onSubscribe(Flow.Subscription subscription) {
        this.body.orTimeout(this.nanosLeft, TimeUnit.NANOSECONDS).whenComplete((value, failure) -> {
            if (failure != null) {
                subscription.cancel();
            }
        });
        subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        try {
            for (ByteBuffer buffer : buffers) {
                if (buffer.remaining() > this.maxBytes - this.bytes.size()) {
                    throw new TooLarge();
                }
                byte[] chunk = new byte[buffer.remaining()];
                buffer.get(chunk);
                this.bytes.write(chunk);
            }
        } catch (IOException ex) {
            onError(ex);
        }
    }

    @Override
    public void onError(Throwable failure) {
        this.body.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        this.body.complete(this.bytes.toByteArrayUnsafe());
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return this.body;
    }

    /** The reply went past the limit. */
    static final class TooLarge extends IOException {}
}
