package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.logging.BodyExcerpt;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import java.io.EOFException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.client.RestClientResponseException;

/** One HTTP exchange on the way to an open socket. Whatever goes wrong in it fails the opening. */
abstract class HttpExchangeHandler extends SimpleChannelInboundHandler<FullHttpResponse> {

    private static final int MAX_REFUSAL = 1 << 20;

    private final String name;

    private final Duration timeout;

    private final CompletableFuture<?> opened;

    private @Nullable ScheduledFuture<?> deadline;

    HttpExchangeHandler(String name, Duration timeout, CompletableFuture<?> opened) {
        this.name = name;
        this.timeout = timeout;
        this.opened = opened;
    }

    void addTo(ChannelPipeline pipeline) {
        pipeline.addLast(new HttpClientCodec(), new HttpObjectAggregator(MAX_REFUSAL), this);
    }

    abstract void send(Channel channel);

    @Override
    public void channelActive(ChannelHandlerContext context) {
        this.deadline = context.executor()
                .schedule(
                        () -> exceptionCaught(context, new SocketTimeoutException(this.name + " was not answered")),
                        this.timeout.toNanos(),
                        TimeUnit.NANOSECONDS);
        send(context.channel());
    }

    RestClientResponseException refusal(FullHttpResponse response, HttpHeaders sent) {
        int status = response.status().code();
        HttpHeaders headers = new HttpHeaders();
        response.headers().forEach((header) -> headers.add(header.getKey(), header.getValue()));
        String body = BodyExcerpt.of(ByteBufUtil.getBytes(response.content()), sent, List.of());
        return new RestClientResponseException(
                this.name + " was answered with HTTP " + status + body, status, "", headers, null, null);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (this.deadline != null) {
            this.deadline.cancel(false);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        this.opened.completeExceptionally(new EOFException("the connection was closed during " + this.name));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        this.opened.completeExceptionally(cause);
        context.close();
    }
}
