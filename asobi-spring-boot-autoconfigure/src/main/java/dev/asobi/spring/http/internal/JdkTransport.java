package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.Tls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.ResponseInfo;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.AbstractClientHttpRequest;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.util.FastByteArrayOutputStream;

/**
 * Sends whole requests over HTTP/1.1 and reads whole replies. The server answers 411 to a streamed body, and its
 * HTTP/2 replies are ones that the JDK rejects after the call has run. Spring's factory for this client streams, and
 * holds a pool thread for each body.
 */
public final class JdkTransport implements ClientHttpRequestFactory {

    private static final int THREADS = 2;

    /** The JDK has no type for this failure. */
    private static final String TUNNEL_REFUSED = "Tunnel failed";

    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final Duration timeout;

    private final int maxReplySize;

    private final Proxies proxies;

    private final LongSupplier clock;

    private volatile @Nullable HttpClient client;

    public JdkTransport(Duration timeout, int maxReplySize, @Nullable Tls tls, Proxies proxies) {
        this(newClient(timeout, tls, proxies), proxies, System::nanoTime, timeout, maxReplySize);
    }

    /** Creates a transport on another client than the machine's, with the clock that this client keeps to. */
    public JdkTransport(HttpClient client, LongSupplier clock, Duration timeout, int maxReplySize) {
        this(client, Proxies.NONE, clock, timeout, maxReplySize);
    }

    private JdkTransport(HttpClient client, Proxies proxies, LongSupplier clock, Duration timeout, int maxReplySize) {
        this.client = client;
        this.proxies = proxies;
        this.clock = clock;
        this.timeout = timeout;
        this.maxReplySize = maxReplySize;
    }

    private static HttpClient newClient(Duration timeout, @Nullable Tls tls, Proxies proxies) {
        CustomizableThreadFactory names = new CustomizableThreadFactory("asobi-http-");
        names.setDaemon(true);
        ThreadPoolExecutor threads =
                new ThreadPoolExecutor(THREADS, THREADS, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), names);
        threads.allowCoreThreadTimeOut(true);
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(timeout)
                .executor(threads);
        if (tls != null) {
            builder.sslContext(tls.context()).sslParameters(tls.parameters());
        }
        return builder.proxy(proxies.selector()).build();
    }

    @Override
    public ClientHttpRequest createRequest(URI uri, HttpMethod method) {
        return new Request(uri, method);
    }

    /** Java 17's client has no close: its selector ends once it is unreachable, and the pool's threads once idle. */
    void close() {
        this.client = null;
    }

    private ClientHttpResponse send(HttpRequest request, String call) {
        HttpClient client = this.client;
        if (client == null) {
            throw new AsobiConnectionException(call + " was not sent: the client is closed", false, null);
        }
        long deadline = this.clock.getAsLong() + this.timeout.toNanos();
        try {
            return new Response(client.send(
                    request, (head) -> new BoundedBody(head, this.maxReplySize, deadline - this.clock.getAsLong())));
        } catch (IOException ex) {
            InetSocketAddress proxy = this.proxies.addressFor(request.uri());
            String where = call + " at " + request.uri().getAuthority()
                    + ((proxy != null) ? " through " + Proxies.describe(proxy) : "");
            if (causedBy(ex, BoundedBody.TooLarge.class)) {
                throw new AsobiConnectionException(
                        String.format(
                                Locale.ROOT,
                                "%s was answered with more than %,d bytes. Ask for less, or raise asobi.max-reply-size",
                                where,
                                this.maxReplySize),
                        true,
                        null);
            }
            boolean sent = !(causedBy(ex, ConnectException.class)
                    || causedBy(ex, HttpConnectTimeoutException.class)
                    || causedBy(ex, SSLHandshakeException.class)
                    || String.valueOf(ex.getMessage()).startsWith(TUNNEL_REFUSED));
            if (ex instanceof HttpTimeoutException || this.clock.getAsLong() - deadline >= 0) {
                throw new AsobiTimeoutException(
                        where + " had no answer in " + this.timeout.toMillis() + " ms", sent, ex);
            }
            throw new AsobiConnectionException(
                    where
                            + (sent ? " lost its connection" : " could not connect")
                            + ((ex.getMessage() != null) ? ": " + LogText.of(ex.getMessage()) : ""),
                    sent,
                    ex);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new AsobiConnectionException(call + " was interrupted", true, ex);
        }
    }

    private static boolean causedBy(@Nullable Throwable failure, Class<?> type) {
        return failure != null && (type.isInstance(failure) || causedBy(failure.getCause(), type));
    }

    /** Spring's own buffering request is not public in Spring Boot 4.0. */
    private final class Request extends AbstractClientHttpRequest {

        private final ByteArrayOutputStream output = new ByteArrayOutputStream();

        private final URI uri;

        private final HttpMethod method;

        Request(URI uri, HttpMethod method) {
            this.uri = uri;
            this.method = method;
        }

        @Override
        public HttpMethod getMethod() {
            return this.method;
        }

        @Override
        public URI getURI() {
            return this.uri;
        }

        @Override
        protected OutputStream getBodyInternal(HttpHeaders headers) {
            return this.output;
        }

        @Override
        protected ClientHttpResponse executeInternal(HttpHeaders headers) {
            byte[] body = this.output.toByteArray();
            HttpRequest.Builder request = HttpRequest.newBuilder(this.uri).timeout(JdkTransport.this.timeout);
            headers.forEach((name, values) -> {
                if (!HttpHeaders.CONTENT_LENGTH.equalsIgnoreCase(name)) {
                    values.forEach((value) -> request.header(name, value));
                }
            });
            // The JDK gives this header to a proxy alone. An Authenticator would also take over the server's 401s.
            String proxyAuthorization = JdkTransport.this.proxies.authorization();
            if (proxyAuthorization != null) {
                request.setHeader(HttpHeaders.PROXY_AUTHORIZATION, proxyAuthorization);
            }
            boolean needsBody = this.method.equals(HttpMethod.POST) || this.method.equals(HttpMethod.PUT);
            byte[] bytes = (body.length == 0 && needsBody) ? EMPTY_OBJECT : body;
            if (bytes.length > 0) {
                request.setHeader(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE);
            }
            request.method(
                    this.method.name(),
                    (bytes.length > 0) ? BodyPublishers.ofByteArray(bytes) : BodyPublishers.noBody());
            return send(request.build(), ErrorDecoder.describe(this));
        }
    }

    /** A reply whose body can be read more than once. */
    private record Response(HttpResponse<byte[]> response, HttpHeaders getHeaders) implements ClientHttpResponse {

        Response(HttpResponse<byte[]> response) {
            this(response, new HttpHeaders());
            response.headers().map().forEach(this.getHeaders::addAll);
        }

        @Override
        public HttpStatusCode getStatusCode() {
            return HttpStatusCode.valueOf(this.response.statusCode());
        }

        @Override
        public String getStatusText() {
            return "";
        }

        @Override
        public InputStream getBody() {
            // The JDK keeps no body of a proxy's refusal to open a tunnel.
            return new ByteArrayInputStream(Objects.requireNonNullElse(this.response.body(), new byte[0]));
        }

        @Override
        public void close() {
            // The body is already in memory, and the connection back in the pool.
        }
    }

    /** Collects a reply up to a size and a deadline. The JDK's own timeout ends when the headers arrive. */
    private static final class BoundedBody implements BodySubscriber<byte[]> {

        private static final int FIRST_BLOCK = 1024;

        private final CompletableFuture<byte[]> body = new CompletableFuture<>();

        private final FastByteArrayOutputStream bytes;

        private final int maxBytes;

        private final long nanosLeft;

        BoundedBody(ResponseInfo head, int maxBytes, long nanosLeft) {
            long declared =
                    head.headers().firstValueAsLong(HttpHeaders.CONTENT_LENGTH).orElse(0);
            // A block of the right size is never copied.
            this.bytes = new FastByteArrayOutputStream(
                    (declared > 0 && declared <= maxBytes) ? (int) declared : FIRST_BLOCK);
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
}
