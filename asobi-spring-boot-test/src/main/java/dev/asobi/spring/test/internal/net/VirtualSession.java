package dev.asobi.spring.test.internal.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.ObjectUtils;
import org.springframework.util.function.ThrowingConsumer;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;

/** The client's end of a socket in virtual time. */
final class VirtualSession implements WebSocketSession, MemoryTransport.Client {

    private final Map<String, Object> attributes = new ConcurrentHashMap<>();

    private final URI uri;

    private final HttpHeaders headers;

    private final WebSocketHandler handler;

    private final VirtualNetwork.Connection connection;

    private @Nullable MemoryTransport wire;

    private volatile boolean open = true;

    private int textLimit = Integer.MAX_VALUE;

    private int binaryLimit = Integer.MAX_VALUE;

    VirtualSession(URI uri, HttpHeaders headers, WebSocketHandler handler, VirtualNetwork.Connection connection) {
        this.uri = uri;
        this.headers = headers;
        this.handler = handler;
        this.connection = connection;
    }

    /** Runs as the server, when it has accepted the upgrade. */
    void open(Network network, CompletableFuture<WebSocketSession> opened) {
        deliver(handler -> {
            handler.afterConnectionEstablished(this);
            opened.complete(this);
        });
        this.wire = new MemoryTransport(network, this);
        this.wire.limitConnects();
    }

    @Override
    public void receive(boolean text, byte[] bytes) {
        deliver(handler -> {
            if (bytes.length > (text ? this.textLimit : this.binaryLimit)) {
                close(CloseStatus.TOO_BIG_TO_PROCESS);
            } else {
                handler.handleMessage(this, text ? new TextMessage(bytes) : new BinaryMessage(bytes));
            }
        });
    }

    @Override
    public void closed(int code, String reason) {
        deliver(handler -> {
            this.open = false;
            handler.afterConnectionClosed(this, new CloseStatus(code, reason));
        });
    }

    private void deliver(ThrowingConsumer<WebSocketHandler> event) {
        this.connection.toClient(() -> {
            if (this.open) {
                event.accept(this.handler);
            }
        });
    }

    @Override
    public void sendMessage(WebSocketMessage<?> message) throws IOException {
        if (!(message instanceof TextMessage text)) {
            throw new IOException("The server takes only text");
        }
        if (this.open) {
            this.connection.toServer(() -> Objects.requireNonNull(this.wire).receive(true, text.asBytes()));
        }
    }

    @Override
    public void close() {
        close(CloseStatus.NORMAL);
    }

    @Override
    public void close(CloseStatus status) {
        if (this.open) {
            this.open = false;
            this.connection.toServer(() -> Objects.requireNonNull(this.wire).receiveClose());
            ThrowingConsumer<CloseStatus> tell = closed -> this.handler.afterConnectionClosed(this, closed);
            this.connection.toClient(() -> tell.accept(status));
        }
    }

    @Override
    public boolean isOpen() {
        return this.open;
    }

    @Override
    public String getId() {
        return ObjectUtils.getIdentityHexString(this);
    }

    @Override
    public URI getUri() {
        return this.uri;
    }

    @Override
    public HttpHeaders getHandshakeHeaders() {
        return this.headers;
    }

    @Override
    public Map<String, Object> getAttributes() {
        return this.attributes;
    }

    @Override
    public @Nullable Principal getPrincipal() {
        return null;
    }

    @Override
    public @Nullable InetSocketAddress getLocalAddress() {
        return null;
    }

    @Override
    public @Nullable InetSocketAddress getRemoteAddress() {
        return null;
    }

    @Override
    public @Nullable String getAcceptedProtocol() {
        return null;
    }

    @Override
    public List<WebSocketExtension> getExtensions() {
        return List.of();
    }

    @Override
    public void setTextMessageSizeLimit(int limit) {
        this.textLimit = limit;
    }

    @Override
    public int getTextMessageSizeLimit() {
        return this.textLimit;
    }

    @Override
    public void setBinaryMessageSizeLimit(int limit) {
        this.binaryLimit = limit;
    }

    @Override
    public int getBinaryMessageSizeLimit() {
        return this.binaryLimit;
    }
}
