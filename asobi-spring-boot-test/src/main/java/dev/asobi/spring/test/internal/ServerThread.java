package dev.asobi.spring.test.internal;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one thread that does the server's I/O and owns its state, and the way onto it from any other. */
final class ServerThread implements ServerLoop {

    static final String HOST = "127.0.0.1";

    /** A client that leaves this much unread is cut. */
    private static final int MAX_UNSENT_BYTES = 64 * 1024 * 1024;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("embedded-asobi", true), NioIoHandler.newFactory());

    private final EventLoop loop = this.group.next();

    /** Each connection has at most one handler running, so connections bound the threads. */
    private final ExecutorService workers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("embedded-asobi-handler", true));

    private final Timers timers;

    ServerThread(Function<EventLoop, Timers> timers) {
        this.timers = timers.apply(this.loop);
    }

    @Override
    public void execute(Runnable task) {
        this.loop.execute(task);
    }

    @Override
    public Executor workers() {
        return this.workers;
    }

    @Override
    public Timers timers() {
        return this.timers;
    }

    @Override
    public Clock clock() {
        return Clock.systemUTC();
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        LockSupport.parkNanos(nanos);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public int listen(int port, Backend backend) {
        ChannelFuture bound = call(() -> bind(port, backend)).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IllegalStateException(
                    "The embedded Asobi server cannot listen on " + HOST + ":" + port, bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    private ChannelFuture bind(int port, Backend backend) {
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
                        track(channel, backend.network());
                        channel.pipeline()
                                .addLast(
                                        new FlushConsolidationHandler(256, true),
                                        new HttpServerCodec(),
                                        new HttpServerKeepAliveHandler(),
                                        new HttpServerExpectContinueHandler(),
                                        new HttpHandler(backend));
                    }
                })
                .bind(HOST, port);
        track(bound.channel(), backend.network());
        return bound;
    }

    private static void track(Channel channel, Network network) {
        Runnable cut = channel::close;
        network.opened(cut);
        channel.closeFuture().addListener(closed -> network.closed(cut));
    }

    @Override
    public <T extends @Nullable Object> T call(Supplier<T> task) {
        if (this.loop.inEventLoop()) {
            return task.get();
        }
        if (this.group.isShuttingDown()) {
            throw new IllegalStateException("The embedded Asobi server is closed");
        }
        Callable<T> callable = task::get;
        return this.loop.submit(callable).syncUninterruptibly().getNow();
    }

    /** A closed port is really free once the selector has run again. */
    @Override
    public void awaitPortFree() {
        // Scheduled from the loop: handed in from outside, a task that is already due runs before the next select.
        call(() -> this.loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS)).syncUninterruptibly();
    }

    @Override
    public void close() {
        this.workers.shutdownNow();
        this.group.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
