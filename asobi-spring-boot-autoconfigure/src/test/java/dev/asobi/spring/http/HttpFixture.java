package dev.asobi.spring.http;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.ExtraHeaders;
import dev.asobi.spring.http.internal.JdkTransport;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.internal.DefaultAsobiOps;
import dev.asobi.spring.ops.internal.OpsAccess;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.internal.concurrent.TimerThread;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.HttpStub;
import dev.asobi.spring.test.ReceivedRequest;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An embedded server and an HTTP client for it. */
public class HttpFixture implements AutoCloseable {

    public static final String SECRET = "test-ops-secret-0123456789abcdef0123";

    public final EmbeddedAsobiServer server;

    public final AsobiJson json = new AsobiJson();

    public final TimerThread timer = new TimerThread();

    public final AsobiHttp http;

    public HttpFixture() {
        this(EmbeddedAsobiServer.builder().opsSecret(SECRET));
    }

    public HttpFixture(EmbeddedAsobiServer.Builder server) {
        this.server = server.start();
        this.http = client(this.server.url(), Duration.ofSeconds(10), ObservationRegistry.NOOP);
    }

    public AsobiHttp client(String url, Duration timeout, ObservationRegistry observations) {
        return client(url, this.json, timeout, observations, pacer(0));
    }

    public AsobiHttp client(
            String url, AsobiJson json, Duration timeout, ObservationRegistry observations, RateLimiter pacer) {
        return new AsobiHttp(
                ServerAddress.parse(url),
                json,
                timeout,
                new JdkTransport(timeout, 1 << 20, null, Proxies.NONE),
                ExtraHeaders.NONE,
                observations,
                pacer,
                this.timer);
    }

    public RateLimiter pacer(double perSecond) {
        return new RateLimiter(perSecond, this.timer);
    }

    public AsobiApi api() {
        return this.http.api(tokens("token"));
    }

    public AsobiOps ops() {
        return ops(this.http, SECRET);
    }

    public static AsobiOps ops(AsobiHttp http, String secret) {
        return new DefaultAsobiOps(http, OpsAccess.ofSecret(secret, () -> secret, "asobi.ops.secret", () -> null));
    }

    public HttpStub next() {
        return this.server.stub((request) -> true);
    }

    public List<ReceivedRequest> requests() {
        return this.server.traffic().requests();
    }

    public ReceivedRequest lastRequest() {
        return requests().get(requests().size() - 1);
    }

    /** A bearer that is renewed through these tokens, and then stays at the last. */
    public static Bearer tokens(String... tokens) {
        AtomicInteger current = new AtomicInteger();
        return new Bearer() {
            @Override
            public String token() {
                return tokens[Math.min(current.get(), tokens.length - 1)];
            }

            @Override
            public String renew(String refused) {
                current.incrementAndGet();
                return token();
            }
        };
    }

    @Override
    public void close() {
        this.http.close();
        this.timer.close();
        this.server.close();
    }
}
