package dev.asobi.spring.test.internal;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The listening port and its connections. */
public final class Network {

    static final String HOST = "127.0.0.1";

    /** A client that leaves this much unread is cut. */
    private static final int MAX_UNSENT_BYTES = 64 * 1024 * 1024;

    private static final Logger logger = System.getLogger(Network.class.getName());

    private final EventLoop loop;

    private final ChannelGroup channels;

    /** At most one for each connection, which reads nothing more until it is answered. */
    private final List<Runnable> parked = new ArrayList<>();

    private boolean silent;

    Network(EventLoop loop) {
        this.loop = loop;
        this.channels = new DefaultChannelGroup(loop);
    }

    /** Leaves HTTP requests and socket handshakes unanswered, or answers those that have waited. */
    public void setSilent(boolean silent) {
        this.silent = silent;
        if (!silent) {
            List<Runnable> waiting = List.copyOf(this.parked);
            this.parked.clear();
            waiting.forEach(Runnable::run);
        }
    }

    void whenAudible(Runnable task) {
        if (this.silent) {
            this.parked.add(task);
        } else {
            task.run();
        }
    }

    ChannelFuture listen(int port, Supplier<HttpHandler> handlers) {
        ChannelFuture bound = new ServerBootstrap()
                .group(this.loop)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(
                        ChannelOption.WRITE_BUFFER_WATER_MARK,
                        new WriteBufferWaterMark(MAX_UNSENT_BYTES / 2, MAX_UNSENT_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        Network.this.channels.add(channel);
                        channel.pipeline()
                                .addLast(
                                        new FlushConsolidationHandler(256, true),
                                        new HttpServerCodec(),
                                        new HttpServerKeepAliveHandler(),
                                        new HttpServerExpectContinueHandler(),
                                        handlers.get());
                    }
                })
                .bind(HOST, port);
        this.channels.add(bound.channel());
        return bound;
    }

    void closeAll() {
        this.silent = false;
        this.parked.clear();
        this.channels.close();
    }

    /** Closes a connection that failed. A client that goes away or breaks the protocol is not the server's fault. */
    static void abandon(ChannelHandlerContext context, Throwable cause) {
        boolean clientsDoing = cause instanceof IOException || cause instanceof CodecException;
        logger.log(clientsDoing ? Level.DEBUG : Level.WARNING, "The embedded Asobi server dropped a connection", cause);
        context.close();
    }
}
