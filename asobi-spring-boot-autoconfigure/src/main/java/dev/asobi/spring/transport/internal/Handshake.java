package dev.asobi.spring.transport.internal;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpHeaders;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;

/** Upgrades a new connection, then gives its place in the pipeline to a {@link MessageReader}. */
final class Handshake extends HttpExchangeHandler {

    private final NettySession session;

    private final HttpHeaders headers;

    private final WebSocketHandler handler;

    private final CompletableFuture<WebSocketSession> opened;

    private final WebSocketClientHandshaker handshaker;

    Handshake(
            NettySession session,
            HttpHeaders headers,
            WebSocketHandler handler,
            Duration timeout,
            CompletableFuture<WebSocketSession> opened) {
        super("the WebSocket upgrade", timeout, opened);
        this.session = session;
        this.headers = headers;
        this.handler = handler;

        this.opened = opened;
        DefaultHttpHeaders sent = new DefaultHttpHeaders();
        headers.forEach(sent::add);
        // No Origin header: it marks a browser, and a server with a list of origins would turn the bot away.
        this.handshaker = WebSocketClientHandshakerFactory.newHandshaker(
                session.getUri(),
                WebSocketVersion.V13,
                null,
                false,
                sent,
                session.getTextMessageSizeLimit(),
                true,
                false,
                -1,
                false,
                false);
    }

    @Override
    void send(Channel channel) {
        this.handshaker.handshake(channel);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) throws Exception {
        if (!response.status().equals(HttpResponseStatus.SWITCHING_PROTOCOLS)) {
            throw refusal(response, this.headers);
        }
        this.handshaker.finishHandshake(context.channel(), response);
        List<String> cookies = response.headers().getAll(HttpHeaderNames.SET_COOKIE);
        if (!cookies.isEmpty()) {
            this.session.getAttributes().put(NettyWebSocketClient.SET_COOKIE, cookies);
        }
        context.pipeline()
                .addLast(new MessageReader(this.session, this.handler))
                .remove(this);
        this.handler.afterConnectionEstablished(this.session);
        this.opened.complete(this.session);
    }
}
