package dev.asobi.spring.test.internal.net;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpHeaders;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.AbstractWebSocketClient;

/** Spring's WebSocket client, over the virtual network. It reports refusals and cookies as the starter's own does. */
final class VirtualSocketClient extends AbstractWebSocketClient {

    private static final String SET_COOKIE = "asobi.set-cookie";

    private final VirtualNetwork network;

    VirtualSocketClient(VirtualNetwork network) {
        this.network = network;
    }

    @Override
    protected CompletableFuture<WebSocketSession> executeInternal(
            WebSocketHandler handler,
            HttpHeaders headers,
            URI uri,
            List<String> subProtocols,
            List<WebSocketExtension> extensions,
            Map<String, Object> attributes) {
        CompletableFuture<WebSocketSession> opened = this.network.simulation.newFuture();
        VirtualNetwork.Connection connection = this.network.newConnection();
        Map<String, List<String>> fields = new LinkedHashMap<>(Map.of(HttpHeaders.UPGRADE, List.of("websocket")));
        headers.forEach(fields::put);
        this.network.request(
                "GET",
                uri,
                fields,
                new byte[0],
                reply -> {
                    HttpHeaders answer = new HttpHeaders();
                    reply.headers().forEach(answer::add);
                    if (reply.status() == 101) {
                        VirtualSession session = new VirtualSession(uri, headers, handler, connection);
                        session.getAttributes().put(SET_COOKIE, answer.getOrEmpty(HttpHeaders.SET_COOKIE));
                        session.open(this.network.server, opened);
                    } else {
                        connection.toClient(() -> opened.completeExceptionally(new RestClientResponseException(
                                "the WebSocket upgrade was answered with HTTP " + reply.status(),
                                reply.status(),
                                "",
                                answer,
                                null,
                                null)));
                    }
                },
                failure -> connection.toClient(() -> opened.completeExceptionally(failure)));
        return opened;
    }
}
