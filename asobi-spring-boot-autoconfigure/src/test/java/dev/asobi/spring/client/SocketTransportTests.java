package dev.asobi.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.support.TestCertificates;
import dev.asobi.spring.support.TestProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.StringUtils;

/** What only shows with something between the client and the server. */
class SocketTransportTests {

    @TempDir
    static Path directory;

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void cookiesComeBackOnTheNextSocket() {
        try (TestProxy proxy = new TestProxy(this.server.url(), (pipeline) -> pipeline.addLast(new CookieSetter()))) {
            AsobiClient client = this.clients.ready("asobi.url=http://127.0.0.1:" + proxy.port());
            this.clients.cutAndAwaitReturn(client);
            assertThat(this.server.traffic().requests("GET", "/ws"))
                    .extracting((request) -> request.headers().get("cookie"))
                    .satisfiesExactly(
                            (first) -> assertThat(first).isNull(),
                            // The second is the server's own, from the sign-in over HTTP.
                            (second) -> assertThat(second).matches("node=b; session_id=[-0-9a-f]{36}"));
            assertThat(this.server.traffic().requests("GET", "/ws"))
                    .noneMatch((request) -> request.headers().containsKey("origin"));
        }
    }

    @Test
    void tlsTrustsTheBundleAndChecksTheHostName() throws Exception {
        Path store = TestCertificates.keyStore(directory);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(store.toFile(), TestCertificates.PASSWORD.toCharArray()),
                TestCertificates.PASSWORD.toCharArray());
        SslContext tls = SslContextBuilder.forServer(keys).build();
        try (TestProxy proxy = new TestProxy(
                this.server.url(),
                (pipeline) -> pipeline.addLast(tls.newHandler(pipeline.channel().alloc())))) {
            String[] bundle = {
                "spring.ssl.bundle.jks.game.truststore.location=" + store.toUri(),
                "spring.ssl.bundle.jks.game.truststore.password=" + TestCertificates.PASSWORD,
                "asobi.ssl.bundle=game"
            };
            AsobiClient trusting = this.clients.ready(
                    StringUtils.addStringToArray(bundle, "asobi.url=wss://127.0.0.1:" + proxy.port()));
            assertThat(Clients.result(trusting.world().list())).isEmpty();
            assertThat(socketProblem("asobi.url=wss://127.0.0.1:" + proxy.port()))
                    .contains("certification path");
            assertThat(socketProblem(StringUtils.addStringToArray(bundle, "asobi.url=wss://localhost:" + proxy.port())))
                    .contains("matching localhost");
        }
    }

    private String socketProblem(String... properties) {
        AsobiClient client = this.clients
                .start(List.of(), StringUtils.concatenateStringArrays(properties, new String[] {
                    "asobi.auth.token=unused", "asobi.reconnect.max-attempts=1"
                }))
                .getBean(AsobiClient.class);
        await().until(() -> client.state() == AsobiState.FAILED);
        return client.status().problem();
    }

    /** Adds cookies to the upgrade response, as a cluster's load balancer does. */
    private static final class CookieSetter extends ChannelOutboundHandlerAdapter {

        @Override
        public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
            ByteBuf bytes = (ByteBuf) message;
            String text = bytes.toString(StandardCharsets.ISO_8859_1);
            bytes.release();
            String changed = text.replaceFirst(
                    "^HTTP/1.1 101[^\r]*\r\n",
                    "$0Set-Cookie: node=b; Path=/; HttpOnly\r\nSet-Cookie: old=x; Max-Age=0\r\n");
            context.write(Unpooled.copiedBuffer(changed, StandardCharsets.ISO_8859_1), promise);
        }
    }
}
