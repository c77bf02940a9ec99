package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.net.Proxies;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpVersion;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Asks a proxy for a tunnel to the server, then leaves the pipeline as that of a new connection. */
final class ProxyTunnel extends HttpExchangeHandler {

    private final String target;

    private final HttpHeaders headers = new HttpHeaders();

    private final Consumer<Channel> next;

    ProxyTunnel(
            String target,
            InetSocketAddress proxy,
            @Nullable String authorization,
            Duration timeout,
            CompletableFuture<?> opened,
            Consumer<Channel> next) {
        super("the CONNECT to " + Proxies.describe(proxy), timeout, opened);
        this.target = target;
        this.next = next;
        this.headers.set(HttpHeaders.HOST, target);
        if (authorization != null) {
            this.headers.set(HttpHeaders.PROXY_AUTHORIZATION, authorization);
        }
    }

    @Override
    void send(Channel channel) {
        FullHttpRequest request = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.CONNECT, this.target);
        this.headers.forEach(request.headers()::add);
        channel.writeAndFlush(request, channel.voidPromise());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
        if (response.status().codeClass() != HttpStatusClass.SUCCESS) {
            throw refusal(response, this.headers);
        }
        context.pipeline().remove(HttpObjectAggregator.class);
        context.pipeline().remove(HttpClientCodec.class);
        this.next.accept(context.channel());
        context.fireChannelActive();
        context.pipeline().remove(this);
    }
}
