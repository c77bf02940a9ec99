package dev.asobi.spring.test.internal;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads one connection's HTTP requests, and turns it into a socket when asked to. */
final class HttpHandler extends SimpleChannelInboundHandler<HttpObject> {

    private static final int MAX_BODY_BYTES = 1024 * 1024;

    /** Far above what the protocol accepts, so that a large frame draws a refusal and not a close. */
    private static final int MAX_FRAME_BYTES = 16 * 1024 * 1024;

    private final Backend backend;

    private final Router router;

    private ByteArrayOutputStream body = new ByteArrayOutputStream();

    private @Nullable HttpRequest head;

    HttpHandler(Backend backend, Router router) {
        this.backend = backend;
        this.router = router;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (part.decoderResult().isFailure()) {
            write(context, Reply.empty(400)).addListener(ChannelFutureListener.CLOSE);
            return;
        }
        if (part instanceof HttpRequest request) {
            this.head = request;
            this.body = new ByteArrayOutputStream();
        }
        if (part instanceof HttpContent content && this.body.size() <= MAX_BODY_BYTES) {
            this.body.writeBytes(ByteBufUtil.getBytes(content.content()));
        }
        HttpRequest head = this.head;
        if (part instanceof LastHttpContent && head != null) {
            ByteArrayOutputStream body = this.body;
            context.channel().config().setAutoRead(false);
            this.backend.network().whenAudible(() -> answer(context, head, body));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Network.abandon(context, cause);
    }

    private void answer(ChannelHandlerContext context, HttpRequest head, ByteArrayOutputStream body) {
        if (!context.channel().isActive()) {
            return;
        }
        if (HttpUtil.isTransferEncodingChunked(head)) {
            write(context, Reply.of(ErrorCode.LENGTH_REQUIRED.refusal()));
            return;
        }
        if (body.size() > MAX_BODY_BYTES) {
            write(context, Reply.of(ErrorCode.PAYLOAD_TOO_LARGE.refusal()));
            return;
        }
        Request request;
        try {
            request = toRequest(head, body.toString(StandardCharsets.UTF_8));
        } catch (IllegalArgumentException badEscape) {
            write(context, Reply.empty(400));
            return;
        }
        this.backend.ledger().received(request);
        this.router.handle(request).thenAccept(reply -> {
            if (reply.status() == 101) {
                upgrade(context, head);
            } else {
                write(context, reply);
            }
        });
    }

    private void upgrade(ChannelHandlerContext context, HttpRequest head) {
        Channel channel = context.channel();
        channel.pipeline().remove(HttpServerKeepAliveHandler.class);
        DefaultFullHttpRequest request = new DefaultFullHttpRequest(
                head.protocolVersion(),
                head.method(),
                head.uri(),
                Unpooled.EMPTY_BUFFER,
                head.headers(),
                EmptyHttpHeaders.INSTANCE);
        try {
            new WebSocketServerHandshaker13(head.uri(), null, false, MAX_FRAME_BYTES)
                    .handshake(channel, request, sessionCookie(head), channel.newPromise())
                    .addListener(handshake -> {
                        channel.pipeline().remove(this);
                        channel.pipeline()
                                .addLast(
                                        new WebSocketFrameAggregator(MAX_FRAME_BYTES),
                                        new SocketHandler(this.backend, channel));
                    });
        } catch (RuntimeException badHandshake) {
            write(context, Reply.empty(400)).addListener(ChannelFutureListener.CLOSE);
        }
    }

    /** A client that brings no session is given one. */
    private HttpHeaders sessionCookie(HttpRequest head) {
        HttpHeaders headers = new DefaultHttpHeaders();
        boolean known = ServerCookieDecoder.LAX.decodeAll(head.headers().get(HttpHeaderNames.COOKIE, "")).stream()
                .anyMatch((cookie) -> cookie.name().equals("session_id"));
        return known
                ? headers
                : headers.set(
                        HttpHeaderNames.SET_COOKIE,
                        "session_id=" + this.backend.ids().next());
    }

    private static Request toRequest(HttpRequest head, String body) {
        QueryStringDecoder uri = new QueryStringDecoder(head.uri());
        Map<String, String> query = new LinkedHashMap<>();
        uri.parameters().forEach((name, values) -> query.put(name, values.get(0)));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        head.headers().forEach(header -> headers.merge(header.getKey(), header.getValue(), (a, b) -> a + ", " + b));
        return new Request(
                head.method().name(),
                uri.rawPath(),
                Collections.unmodifiableMap(query),
                Collections.unmodifiableMap(headers),
                body);
    }

    private static ChannelFuture write(ChannelHandlerContext context, Reply reply) {
        ByteBuf content = Unpooled.wrappedBuffer(reply.body().getBytes(StandardCharsets.UTF_8));
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), content);
        reply.headers().forEach(response.headers()::set);
        HttpUtil.setContentLength(response, content.readableBytes());
        context.channel().config().setAutoRead(true);
        return context.writeAndFlush(response);
    }
}
