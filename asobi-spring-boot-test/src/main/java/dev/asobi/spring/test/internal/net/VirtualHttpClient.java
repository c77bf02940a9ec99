package dev.asobi.spring.test.internal.net;

import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;

/** The JDK's HTTP client, over the virtual network. */
final class VirtualHttpClient extends HttpClient {

    private final VirtualNetwork network;

    VirtualHttpClient(VirtualNetwork network) {
        this.network = network;
    }

    @Override
    public <T> HttpResponse<T> send(HttpRequest request, BodyHandler<T> handler)
            throws IOException, InterruptedException {
        try {
            return sendAsync(request, handler).get();
        } catch (ExecutionException ex) {
            Throwable cause = Objects.requireNonNullElse(ex.getCause(), ex);
            if (cause instanceof TimeoutException) {
                throw new HttpTimeoutException("request timed out");
            }
            throw new IOException(cause.getMessage(), cause);
        }
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(HttpRequest request, BodyHandler<T> handler) {
        CompletableFuture<Reply> answer = this.network.simulation.newFuture();
        VirtualNetwork.Connection back = this.network.newConnection();
        this.network.request(
                request.method(),
                request.uri(),
                request.headers().map(),
                bodyOf(request),
                reply -> back.toClient(() -> answer.complete(reply)),
                failure -> back.toClient(() -> answer.completeExceptionally(failure)));
        request.timeout().ifPresent(timeout -> answer.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS));
        return answer.thenCompose(reply -> read(request, reply, handler));
    }

    @Override
    public <T> CompletableFuture<HttpResponse<T>> sendAsync(
            HttpRequest request, BodyHandler<T> handler, HttpResponse.PushPromiseHandler<T> pushes) {
        return sendAsync(request, handler);
    }

    /** Reads a body that is in memory, whose publisher delivers it at once. */
    private static byte[] bodyOf(HttpRequest request) {
        BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
        request.bodyPublisher().orElseGet(HttpRequest.BodyPublishers::noBody).subscribe(new Flow.Subscriber<>() {

            @Override
            public void onSubscribe(Flow.Subscription subscription) {
                bytes.onSubscribe(subscription);
            }

            @Override
            public void onNext(ByteBuffer buffer) {
                bytes.onNext(List.of(buffer));
            }

            @Override
            public void onError(Throwable failure) {
                bytes.onError(failure);
            }

            @Override
            public void onComplete() {
                bytes.onComplete();
            }
        });
        return bytes.getBody().toCompletableFuture().join();
    }

    private static <T> CompletableFuture<HttpResponse<T>> read(
            HttpRequest request, Reply reply, BodyHandler<T> handler) {
        Head head = new Head(
                reply.status(),
                HttpHeaders.of(
                        reply.headers().entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, header -> List.of(header.getValue()))),
                        (name, value) -> true),
                Version.HTTP_1_1);
        BodySubscriber<T> subscriber = handler.apply(head);
        try (SubmissionPublisher<List<ByteBuffer>> body = new SubmissionPublisher<>(Runnable::run, 1)) {
            body.subscribe(subscriber);
            // The JDK's subscribers assert that a buffer is not empty.
            if (!reply.body().isEmpty()) {
                body.submit(List.of(ByteBuffer.wrap(reply.body().getBytes(StandardCharsets.UTF_8))));
            }
        }
        return subscriber
                .getBody()
                .toCompletableFuture()
                .thenApply(body -> new Response<>(request, head.statusCode(), head.headers(), head.version(), body));
    }

    @Override
    public Optional<CookieHandler> cookieHandler() {
        return Optional.empty();
    }

    @Override
    public Optional<Duration> connectTimeout() {
        return Optional.empty();
    }

    @Override
    public Redirect followRedirects() {
        return Redirect.NEVER;
    }

    @Override
    public Optional<ProxySelector> proxy() {
        return Optional.empty();
    }

    @Override
    public SSLContext sslContext() {
        throw new UnsupportedOperationException("The virtual network has no TLS");
    }

    @Override
    public SSLParameters sslParameters() {
        return new SSLParameters();
    }

    @Override
    public Optional<Authenticator> authenticator() {
        return Optional.empty();
    }

    @Override
    public Version version() {
        return Version.HTTP_1_1;
    }

    @Override
    public Optional<Executor> executor() {
        return Optional.empty();
    }

    private record Head(int statusCode, HttpHeaders headers, Version version) implements HttpResponse.ResponseInfo {}

    private record Response<T>(HttpRequest request, int statusCode, HttpHeaders headers, Version version, T body)
            implements HttpResponse<T> {

        @Override
        public Optional<HttpResponse<T>> previousResponse() {
            return Optional.empty();
        }

        @Override
        public Optional<SSLSession> sslSession() {
            return Optional.empty();
        }

        @Override
        public URI uri() {
            return this.request.uri();
        }
    }
}
