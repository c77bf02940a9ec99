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
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one connection's HTTP requests, and turns it into a socket when asked to. */
final class HttpHandler extends SimpleChannelInboundHandler<HttpObject> {

    private static final int MAX_BODY_BYTES = 1024 * 1024;

    /** Far above what the protocol accepts, so that a large frame draws a refusal and not a close. */
    private static final int MAX_FRAME_BYTES = 16 * 1024 * 1024;

    private final Backend backend;

    private ByteArrayOutputStream body = new ByteArrayOutputStream();

    private @Nullable HttpRequest head;

    HttpHandler(Backend backend) {
        this.backend = backend;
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
        answer(this.backend, head.method().name(), head.uri(), head.headers(), body.toByteArray())
                .thenAccept(reply -> {
                    if (reply.status() == 101) {
                        upgrade(context, head, reply);
                    } else {
                        write(context, reply);
                    }
                });
    }

    private void upgrade(ChannelHandlerContext context, HttpRequest head, Reply reply) {
        HttpHeaders headers = new DefaultHttpHeaders();
        reply.headers().forEach(headers::set);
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
                    .handshake(channel, request, headers, channel.newPromise())
                    .addListener(handshake -> {
                        channel.pipeline().remove(this);
                        channel.pipeline()
                                .addLast(
                                        new WebSocketFrameAggregator(MAX_FRAME_BYTES),
                                        new TcpWire(this.backend, channel));
                    });
        } catch (RuntimeException badHandshake) {
            write(context, Reply.empty(400)).addListener(ChannelFutureListener.CLOSE);
        }
    }

    /** A client that brings no session to an upgrade is given one. */
    private static Reply withSession(Backend backend, Request request, Reply reply) {
        boolean known = ServerCookieDecoder.LAX.decodeAll(request.headers().getOrDefault("cookie", "")).stream()
                .anyMatch(cookie -> cookie.name().equals("session_id"));
        if (reply.status() != 101 || known) {
            return reply;
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("set-cookie", "session_id=" + backend.ids().next());
        headers.putAll(reply.headers());
        return new Reply(reply.status(), headers, reply.body());
    }

    /** Answers a whole request, however it came. */
    static CompletableFuture<Reply> answer(
            Backend backend, String method, String target, Iterable<Map.Entry<String, String>> fields, byte[] body) {
        if (body.length > MAX_BODY_BYTES) {
            return CompletableFuture.completedFuture(Reply.of(ErrorCode.PAYLOAD_TOO_LARGE.refusal()));
        }
        QueryStringDecoder uri = new QueryStringDecoder(target);
        Map<String, String> query = new LinkedHashMap<>();
        try {
            uri.parameters().forEach((name, values) -> query.put(name, values.get(0)));
        } catch (IllegalArgumentException badEscape) {
            return CompletableFuture.completedFuture(Reply.empty(400));
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        fields.forEach(header -> headers.merge(header.getKey(), header.getValue(), (a, b) -> a + ", " + b));
        Request request = new Request(
                method,
                uri.rawPath(),
                Collections.unmodifiableMap(query),
                Collections.unmodifiableMap(headers),
                new String(body, StandardCharsets.UTF_8));
        backend.ledger().received(request);
        return backend.router().handle(request).thenApply(reply -> withSession(backend, request, reply));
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
