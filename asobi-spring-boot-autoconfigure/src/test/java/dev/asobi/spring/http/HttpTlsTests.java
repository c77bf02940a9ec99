package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.asobi.spring.http.economy.Wallet;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.ExtraHeaders;
import dev.asobi.spring.http.internal.JdkTransport;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.ForwardProxy;
import dev.asobi.spring.support.TestCertificates;
import dev.asobi.spring.support.internal.concurrent.TimerThread;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.net.Tls;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.jks.JksSslStoreBundle;
import org.springframework.boot.ssl.jks.JksSslStoreDetails;
import org.springframework.web.socket.handler.TextWebSocketHandler;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class HttpTlsTests {

    @AutoClose
    private final TimerThread timer = new TimerThread();

    private Tls tls;

    private HttpsServer server;

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
        Path keys = TestCertificates.keyStore(directory);
        JksSslStoreDetails store =
                JksSslStoreDetails.forLocation(keys.toUri().toString()).withPassword(TestCertificates.PASSWORD);
        this.tls = new Tls(
                SslBundle.of(new JksSslStoreBundle(store, store), SslBundleKey.of(TestCertificates.PASSWORD))
                        .createSslContext(),
                null,
                null);
        this.server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        this.server.setHttpsConfigurator(new HttpsConfigurator(this.tls.context()));
        this.server.createContext("/", (exchange) -> {
            byte[] body = "{\"wallets\":[{\"currency\":\"gold\",\"balance\":3}]}".getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        this.server.start();
    }

    @AfterAll
    void stop() {
        this.server.stop(0);
    }

    @Test
    void trustsWhatTheBundleTrusts() {
        assertThat(wallets("127.0.0.1", this.tls)).containsExactly(new Wallet("gold", 3));
    }

    @Test
    void anUntrustedCertificateOrAnotherHostsMeansThatNothingWasSent() {
        assertThatExceptionOfType(AsobiConnectionException.class)
                .isThrownBy(() -> wallets("127.0.0.1", null))
                .withMessageContaining("PKIX")
                .satisfies((ex) -> assertThat(ex.mayHaveRun()).isFalse());
        assertThatExceptionOfType(AsobiConnectionException.class)
                .isThrownBy(() -> wallets("localhost", this.tls))
                .withMessageContaining("matching localhost")
                .satisfies((ex) -> assertThat(ex.mayHaveRun()).isFalse());
    }

    @Test
    void callsAndSocketsSpeakTlsThroughATunnel() throws IOException {
        int port = this.server.getAddress().getPort();
        try (ForwardProxy proxy = new ForwardProxy(port)) {
            Proxies proxies = new Proxies(ProxySelector.of(new InetSocketAddress("127.0.0.1", proxy.port())), null);
            assertThat(wallets("127.0.0.1", this.tls, proxies)).hasSize(1);
            try (NettyWebSocketClient sockets =
                    new NettyWebSocketClient(this.tls, proxies, 1024, Duration.ofSeconds(20))) {
                // This server upgrades nothing, but its answer shows that the request crossed the tunnel.
                assertThatThrownBy(sockets.execute(new TextWebSocketHandler(), "wss://127.0.0.1:" + port + "/ws")::join)
                        .hasMessageContaining("upgrade was answered with HTTP 200: {\"wallets\"");
            }
            assertThat(proxy.requests).hasSize(2).containsOnly("CONNECT 127.0.0.1:" + port + " HTTP/1.1");
        }
    }

    @Test
    void aTunnelThatIsRefusedIsReported() throws IOException {
        try (ForwardProxy proxy = new ForwardProxy()) {
            Proxies proxies = new Proxies(ProxySelector.of(new InetSocketAddress("127.0.0.1", proxy.port())), null);
            assertThatExceptionOfType(AsobiConnectionException.class)
                    .isThrownBy(() -> wallets("127.0.0.1", this.tls, proxies))
                    .withMessageContainingAll("through the proxy 127.0.0.1", "403")
                    .satisfies((ex) -> assertThat(ex.mayHaveRun()).isFalse());
            proxy.requiring("ada", "password");
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(() -> wallets("127.0.0.1", this.tls, proxies))
                    .withMessageContainingAll("407", "gateway or proxy");
        }
    }

    private List<Wallet> wallets(String host, @Nullable Tls tls) {
        return wallets(host, tls, Proxies.NONE);
    }

    private List<Wallet> wallets(String host, @Nullable Tls tls, Proxies proxies) {
        ServerAddress address = ServerAddress.parse(
                "https://" + host + ":" + this.server.getAddress().getPort());
        try (AsobiHttp http = new AsobiHttp(
                address,
                new AsobiJson(),
                Duration.ofSeconds(20),
                new JdkTransport(Duration.ofSeconds(20), 1 << 20, tls, proxies),
                ExtraHeaders.NONE,
                ObservationRegistry.NOOP,
                new RateLimiter(0, this.timer),
                this.timer)) {
            return http.api(HttpFixture.tokens("token")).economy().wallets();
        }
    }
}
