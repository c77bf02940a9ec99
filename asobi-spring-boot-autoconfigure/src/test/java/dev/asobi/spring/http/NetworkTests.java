package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.WithOps;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.ForwardProxy;
import dev.asobi.spring.test.ReceivedRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpHeaders;

@ExtendWith(OutputCaptureExtension.class)
class NetworkTests {

    @RegisterExtension
    private final Clients clients =
            new Clients((builder) -> builder.addressLimits(false).opsSecret("the-ops-secret"));

    @Test
    void socketsAndCallsGoThroughTheProxyWithTheHeaders() throws IOException {
        int port = this.clients.server().port();
        AtomicInteger calls = new AtomicInteger();
        AsobiRequestCustomizer counting =
                (request) -> request.getHeaders().set("X-Call", "n" + calls.incrementAndGet());
        try (ForwardProxy proxy = new ForwardProxy(port).requiring("ada", "pässword:1")) {
            AsobiClient client = newPlayer(this.clients.start(
                    (context) -> context.registerBean(AsobiRequestCustomizer.class, () -> counting),
                    List.of(WithOps.class),
                    "asobi.proxy.host=127.0.0.1",
                    "asobi.proxy.port=" + proxy.port(),
                    "asobi.proxy.username=ada",
                    "asobi.proxy.password=pässword:1",
                    "asobi.headers.x.api.key=gateway-key"));
            client.connect().join();
            assertThat(client.api().players().get(client.playerId()).username()).isEqualTo("ada");
            assertThat(proxy.requests).contains("CONNECT 127.0.0.1:" + port + " HTTP/1.1");
            List<ReceivedRequest> arrived = this.clients.server().traffic().requests();
            assertThat(arrived)
                    .hasSameSizeAs(proxy.requests)
                    .extracting(ReceivedRequest::path)
                    .contains("/ws", "/api/v1/auth/register");
            assertThat(arrived).allSatisfy((request) -> {
                assertThat(request.headers().get("x-api-key")).isEqualTo("gateway-key");
                assertThat(request.headers().get("proxy-authorization")).isNull();
            });
            assertThat(arrived)
                    .extracting((request) -> request.headers().get("x-call"))
                    .doesNotContainNull()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theJvmsProxyIsTheDefaultForSocketsToo() throws IOException {
        int port = this.clients.server().port();
        try (ForwardProxy proxy = new ForwardProxy(port)) {
            // The JVM leaves loopback out unless the list of exceptions is empty.
            Map<String, String> settings = Map.of(
                    "http.proxyHost", "127.0.0.1", "http.proxyPort", "" + proxy.port(), "http.nonProxyHosts", "");
            Properties before = (Properties) System.getProperties().clone();
            settings.forEach(System::setProperty);
            try {
                newPlayer(this.clients.start(List.of())).connect().join();
            } finally {
                System.setProperties(before);
            }
            assertThat(proxy.requests)
                    .contains("CONNECT 127.0.0.1:" + port + " HTTP/1.1")
                    .hasSameSizeAs(this.clients.server().traffic().requests());
        }
    }

    @Test
    void aProxysRefusalIsNamedAndQuotesNoPassword(CapturedOutput output) throws IOException {
        try (ForwardProxy proxy = new ForwardProxy(this.clients.server().port()).requiring("ada", "right")) {
            ConfigurableApplicationContext context = this.clients.start(
                    List.of(WithOps.class),
                    "asobi.proxy.host=127.0.0.1",
                    "asobi.proxy.port=" + proxy.port(),
                    "asobi.proxy.username=ada",
                    "asobi.proxy.password=wrong-password",
                    "asobi.ops.secret=the-ops-secret",
                    "asobi.reconnect.max-attempts=1");
            assertThatThrownBy(context.getBean(AsobiOps.class)::stats)
                    .hasMessageContainingAll("407", "Ask IT for access", "Basic ***");
            AsobiClient client = context.getBean(AsobiClientFactory.class).create(AsobiCredentials.token("token"));
            assertThatThrownBy(client.connect()::join)
                    .hasMessageContainingAll("CONNECT to the proxy 127.0.0.1", "407", "Basic ***");
            assertThat(this.clients.server().traffic().requests()).isEmpty();
            assertThat(output)
                    .doesNotContain("wrong-password", HttpHeaders.encodeBasicAuth("ada", "wrong-password", null));
        }
    }

    @Test
    void aGatewaysRefusalIsQuotedAndNotBlamedOnTheSecret() {
        ConfigurableApplicationContext context = this.clients.start(
                List.of(WithOps.class),
                "asobi.ops.secret=the-ops-secret",
                "asobi.headers.X-Key=gateway-key",
                "asobi.reconnect.max-attempts=1");
        this.clients
                .server()
                .stub((request) -> true)
                .status(403)
                .header("content-type", "text/html")
                .body("<h1>Blocked</h1>\n gateway-key the-ops-secret " + Clients.PASSWORD + "x".repeat(5000))
                .always();
        assertThatThrownBy(context.getBean(AsobiOps.class)::stats)
                .hasMessageContainingAll("403 forbidden", "gateway or proxy: <h1>Blocked</h1> *** ***")
                .hasMessageNotContaining("asobi.ops.secret")
                .message()
                .hasSizeLessThan(400);

        AsobiClientFactory factory = context.getBean(AsobiClientFactory.class);
        assertThatThrownBy(factory.createHttpOnly(AsobiCredentials.password("ada", Clients.PASSWORD))::playerId)
                .hasMessageContaining("Blocked")
                .hasMessageNotContaining(Clients.PASSWORD);
        assertThatThrownBy(factory.create(AsobiCredentials.token("token")).connect()::join)
                .hasMessageContaining("HTTP 403: <h1>Blocked</h1> ***");
    }

    @Test
    void aCustomizerCannotBreakARequestOrLeakAValue() {
        AsobiRequestCustomizer broken = (request) -> request.getHeaders().set("X-Key", "hunter2\n");
        try (AsobiServer server = AsobiServer.builder(this.clients.server().url())
                .property("asobi.ops.secret", "the-ops-secret")
                .bean(AsobiRequestCustomizer.class, broken)
                .build()) {
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(server.ops()::stats)
                    .satisfies((ex) -> assertThat(ex.code()).isEqualTo("headers_unavailable"))
                    .withMessageContaining("X-Key")
                    .withMessageNotContaining("hunter2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            proxy.host=localhost                                  | needs asobi.proxy.port
            proxy.port=3128                                       | needs asobi.proxy.host
            proxy.host=http://ada:hunter2@localhost proxy.port=1  | Leave out any scheme
            proxy.host=localhost:3128                             | Leave out any scheme
            proxy.host=localhost proxy.port=70000                 | from 1 to 65535
            proxy.password=hunter2                                | needs asobi.proxy.username
            proxy.username=ada proxy.password=hunter2             | chooses no proxy
            headers.Authorization=hunter2                         | sets Authorization itself
            headers.X-Key=hunter2é                                | not ASCII
            headers.X-Key=${NOT_SET}                              | placeholder
            """)
    void settingsThatCannotWorkAreRefused(String settings, String message) {
        AsobiServer.Builder builder = AsobiServer.builder("http://127.0.0.1:1");
        Stream.of(settings.split(" ", -1))
                .map((setting) -> setting.split("=", 2))
                .forEach((pair) -> builder.property("asobi." + pair[0], pair[1]));
        assertThatIllegalStateException()
                .isThrownBy(builder::build)
                .withMessageContaining(message)
                .withMessageNotContaining("hunter2");
    }

    private static AsobiClient newPlayer(ConfigurableApplicationContext context) {
        return context.getBean(AsobiClientFactory.class)
                .create(AsobiCredentials.password("ada", Clients.PASSWORD).orRegister());
    }
}
