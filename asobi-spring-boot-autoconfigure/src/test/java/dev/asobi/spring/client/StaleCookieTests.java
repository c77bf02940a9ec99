package dev.asobi.spring.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stubs play a balancer that routes by the cookie {@code node}. */
class StaleCookieTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    @ParameterizedTest
    @ValueSource(ints = {400, 403, 503})
    void aRefusedUpgradeDropsTheCookie(int status) {
        AsobiClient client = clientOnNodeA();
        this.server
                .stub((request) -> cookies(request).contains("node=a"))
                .status(status)
                .always();
        this.clients.cutAndAwaitReturn(client);
        assertThat(this.server.traffic().requests("GET", "/ws"))
                .extracting((request) -> cookies(request).contains("node=a"))
                .containsExactly(false, true, false);
    }

    @Test
    void aRefusedUpgradeCanNameTheNextNodeForSocketsCallsAndSignIns() {
        AsobiClient client = clientOnNodeA();
        this.server
                .stub((request) -> cookies(request).contains("node=a"))
                .status(503)
                .header("Set-Cookie", "node=b")
                .always();
        this.clients.cutAndAwaitReturn(client);
        this.server.faults().expireAccessTokens();
        client.api().players().get(client.playerId());
        List<ReceivedRequest> requests = this.server.traffic().requests();
        assertThat(requests.subList(requests.size() - 4, requests.size()))
                .allMatch((request) -> cookies(request).contains("node=b"))
                .extracting(ReceivedRequest::path)
                .contains("/ws", "/api/v1/auth/refresh", "/api/v1/players/" + client.playerId());
    }

    private AsobiClient clientOnNodeA() {
        AsobiClient client = this.clients.ready();
        this.server
                .stub("GET", "/api/v1/wallets")
                .header("Set-Cookie", "node=a; Path=/")
                .body("{\"wallets\":[]}")
                .once();
        client.api().economy().wallets();
        return client;
    }

    private static String cookies(ReceivedRequest request) {
        return request.headers().getOrDefault("cookie", "");
    }
}
