package dev.asobi.spring.test.internal.net;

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
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one connection's HTTP requests, and turns it into a socket when asked to. */
final class HttpHandler extends SimpleChannelInboundHandler<HttpObject> {

    /** Far above what the protocol accepts, so that a large frame draws a refusal and not a close. */
    private static final int MAX_FRAME_BYTES = 16 * 1024 * 1024;

    /** Pages that this machine serves. Any other site that the developer has open gets no CORS headers. */
    private static final Pattern LOCAL_ORIGIN =
            Pattern.compile("https?://(([\\w-]+\\.)*localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");

    private final Network network;

    private ByteArrayOutputStream body = new ByteArrayOutputStream();

    private @Nullable HttpRequest head;

    HttpHandler(Network network) {
        this.network = network;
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
        if (part instanceof HttpContent content && this.body.size() <= Network.MAX_BODY_BYTES) {
            this.body.writeBytes(ByteBufUtil.getBytes(content.content()));
        }
        HttpRequest head = this.head;
        if (part instanceof LastHttpContent && head != null) {
            ByteArrayOutputStream body = this.body;
            context.channel().config().setAutoRead(false);
            this.network.whenNotStalled(() -> answer(context, head, body));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Network.closeOnError(context, cause);
    }

    private void answer(ChannelHandlerContext context, HttpRequest head, ByteArrayOutputStream body) {
        if (!context.channel().isActive()) {
            return;
        }
        if (head.method().equals(HttpMethod.OPTIONS) && isFromLocalPage(head)) {
            write(context, Reply.empty(200));
            return;
        }
        if (HttpUtil.isTransferEncodingChunked(head)) {
            write(context, Reply.of(ErrorCode.LENGTH_REQUIRED.refusal()));
            return;
        }
        this.network
                .answer(head.method().name(), head.uri(), head.headers(), body.toByteArray())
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
                                        new TcpTransport(this.network, channel));
                    });
        } catch (RuntimeException badHandshake) {
            write(context, Reply.empty(400)).addListener(ChannelFutureListener.CLOSE);
        }
    }

    private static boolean isFromLocalPage(HttpRequest head) {
        return LOCAL_ORIGIN
                .matcher(head.headers().get(HttpHeaderNames.ORIGIN, ""))
                .matches();
    }

    private ChannelFuture write(ChannelHandlerContext context, Reply reply) {
        ByteBuf content = Unpooled.wrappedBuffer(reply.body().getBytes(StandardCharsets.UTF_8));
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()), content);
        reply.headers().forEach(response.headers()::set);
        if (this.head != null && isFromLocalPage(this.head)) {
            // The wildcard does not cover Authorization.
            response.headers()
                    .set(
                            HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN,
                            this.head.headers().get(HttpHeaderNames.ORIGIN))
                    .set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_HEADERS, "*, authorization")
                    .set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_METHODS, "*");
        }
        HttpUtil.setContentLength(response, content.readableBytes());
        context.channel().config().setAutoRead(true);
        return context.writeAndFlush(response);
    }
}
