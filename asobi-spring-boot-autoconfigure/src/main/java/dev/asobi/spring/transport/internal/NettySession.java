package dev.asobi.spring.transport.internal;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.Assert;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketMessage;

/**
 * One open socket. Sending never blocks.
 *
 * <p>Each frame is flushed at once. Holding a flush back gains little, because each bot has its own socket and
 * seldom has two frames to send. Netty's native transport is not used, because it gains less than benchmark runs
 * vary and makes Java 24 and later print a warning.
 */
final class NettySession implements BufferSession {

    private final Map<String, Object> attributes = new ConcurrentHashMap<>();

    private final Channel channel;

    private final URI uri;

    private final int maxMessageSize;

    private volatile @Nullable CloseStatus closeStatus;

    NettySession(Channel channel, URI uri, int maxMessageSize) {
        this.channel = channel;
        this.uri = uri;

        this.maxMessageSize = maxMessageSize;
    }

    @Override
    public void sendMessage(WebSocketMessage<?> message) throws IOException {
        if (message instanceof TextMessage text) {
            sendText(text.asBytes());
        } else if (message instanceof BinaryMessage binary) {
            send(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(binary.getPayload())));
        } else {
            throw new IllegalArgumentException("Only text and binary messages can be sent");
        }
    }

    @Override
    public void sendText(byte[] utf8) throws IOException {
        send(new TextWebSocketFrame(Unpooled.wrappedBuffer(utf8)));
    }

    private void send(WebSocketFrame frame) throws IOException {
        if (this.channel.isActive() && !this.channel.isWritable()) {
            throw new IOException("the server has stopped reading");
        }
        // Always through the loop's queue: a write made on the loop itself would overtake those queued by other
        // threads, and a lane's task can lose the loop at any moment.
        this.channel.eventLoop().execute(() -> this.channel.writeAndFlush(frame));
    }

    @Override
    public void close() {
        close(CloseStatus.NORMAL);
    }

    @Override
    public void close(CloseStatus status) {
        end(status, status);
    }

    /** Closes without waiting for the peer's answer, which a dead peer would never give. */
    void end(CloseStatus reported, CloseStatus sent) {
        if (this.closeStatus != null) {
            return;
        }
        this.closeStatus = reported;
        if (this.channel.isOpen()) {
            this.channel.eventLoop().execute(() -> {
                this.channel.writeAndFlush(new CloseWebSocketFrame(sent.getCode(), sent.getReason()));
                this.channel.close();
            });
        }
    }

    CloseStatus closeStatus() {
        return Objects.requireNonNullElse(this.closeStatus, CloseStatus.NO_CLOSE_FRAME);
    }

    @Override
    public boolean isOpen() {
        return this.channel.isActive();
    }

    @Override
    public String getId() {
        return this.channel.id().asShortText();
    }

    @Override
    public URI getUri() {
        return this.uri;
    }

    /** They are not kept: nothing reads them, and a fleet has thousands of sessions. */
    @Override
    public HttpHeaders getHandshakeHeaders() {
        return HttpHeaders.EMPTY;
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
        return (InetSocketAddress) this.channel.localAddress();
    }

    @Override
    public @Nullable InetSocketAddress getRemoteAddress() {
        return (InetSocketAddress) this.channel.remoteAddress();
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
    public int getTextMessageSizeLimit() {
        return this.maxMessageSize;
    }

    @Override
    public int getBinaryMessageSizeLimit() {
        return this.maxMessageSize;
    }

    @Override
    public void setTextMessageSizeLimit(int limit) {
        Assert.isTrue(limit == this.maxMessageSize, "The size limit is fixed when the socket opens");
    }

    @Override
    public void setBinaryMessageSizeLimit(int limit) {
        setTextMessageSizeLimit(limit);
    }
}
