package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.ServerThread;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Takes HTTP requests and sockets on one loopback port. */
public record TcpServer(ServerThread thread, Network network) {

    public static final String HOST = "127.0.0.1";

    /** A client that leaves this much unread is cut. */
    private static final int MAX_UNSENT_BYTES = 64 * 1024 * 1024;

    /** Begins to take connections, and returns the port, which is a free one if 0 was asked for. */
    public int listen(int port) {
        ChannelFuture bound = this.thread.call(() -> bind(port)).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IllegalStateException(
                    "The embedded Asobi server cannot listen on " + HOST + ":" + port, bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private ChannelFuture bind(int port) {
        ChannelFuture bound = new ServerBootstrap()
                .group(this.thread.eventLoop())
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNSENT_BYTES / 2, MAX_UNSENT_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    protected void initChannel(Channel channel) {
                        track(channel);
                        channel.pipeline()
                                .addLast(
                                        new FlushConsolidationHandler(256, true),
                                        new HttpServerCodec(),
                                        new HttpServerKeepAliveHandler(),
                                        new HttpServerExpectContinueHandler(),
                                        new HttpHandler(TcpServer.this.network));
                    }
                })
                .bind(HOST, port);
        track(bound.channel());
        return bound;
    }

    private void track(Channel channel) {
        Runnable cut = channel::close;
        this.network.opened(cut);
        channel.closeFuture().addListener(closed -> this.network.closed(cut));
    }

    /** A closed port is really free once the selector has run again. */
    public void awaitPortFree() {
        // Scheduled from the loop: handed in from outside, a task that is already due runs before the next select.
        this.thread
                .call(() -> this.thread.eventLoop().schedule(() -> {}, 1, TimeUnit.MILLISECONDS))
                .syncUninterruptibly();
    }
}
