package dev.asobi.spring.transport.internal;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import io.netty.util.concurrent.ScheduledFuture;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;

/** Upgrades a new connection, then gives its place in the pipeline to a {@link MessageReader}. */
final class Handshake extends SimpleChannelInboundHandler<FullHttpResponse> {

    private final NettySession session;

    private final WebSocketHandler handler;

    private final Duration timeout;

    private final CompletableFuture<WebSocketSession> opened;

    private final WebSocketClientHandshaker handshaker;

    private @Nullable ScheduledFuture<?> deadline;

    Handshake(
            NettySession session,
            WebSocketHandler handler,
            Duration timeout,
            CompletableFuture<WebSocketSession> opened) {
        this.session = session;
        this.handler = handler;
        this.timeout = timeout;
        this.opened = opened;
        DefaultHttpHeaders headers = new DefaultHttpHeaders();
        session.getHandshakeHeaders().forEach(headers::add);
        // No Origin header: it marks a browser, and a server with a list of origins would turn the bot away.
        this.handshaker = WebSocketClientHandshakerFactory.newHandshaker(
                session.getUri(),
                WebSocketVersion.V13,
                null,
                false,
                headers,
                session.getTextMessageSizeLimit(),
                true,
                false,
                -1,
                false,
                false);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        this.deadline = context.executor()
                .schedule(
                        () -> exceptionCaught(
                                context, new SocketTimeoutException("the WebSocket upgrade was not answered")),
                        this.timeout.toNanos(),
                        TimeUnit.NANOSECONDS);
        this.handshaker.handshake(context.channel());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) throws Exception {
        if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
            int status = response.status().code();
            HttpHeaders headers = new HttpHeaders();
            response.headers().forEach((header) -> headers.add(header.getKey(), header.getValue()));
            throw new RestClientResponseException(
                    "the WebSocket upgrade was answered with HTTP " + status, status, "", headers, null, null);
        }
        this.handshaker.finishHandshake(context.channel(), response);
        List<String> cookies = response.headers().getAll(HttpHeaderNames.SET_COOKIE);
        if (!cookies.isEmpty()) {
            this.session.getAttributes().put(NettyWebSocketClient.SET_COOKIE, cookies);
        }
        context.pipeline()
                .addLast(
                        new WebSocketFrameAggregator(this.session.getTextMessageSizeLimit()),
                        new MessageReader(this.session, this.handler))
                .remove(this);
        this.handler.afterConnectionEstablished(this.session);
        this.opened.complete(this.session);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (this.deadline != null) {
            this.deadline.cancel(false);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        this.opened.completeExceptionally(new EOFException("the connection was closed during the WebSocket upgrade"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        this.opened.completeExceptionally(cause);
        context.close();
    }
}
