package dev.asobi.spring.faults;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A TCP proxy on loopback that can cut, stall, half-close and fragment what passes through it. */
public final class ByteProxy implements AutoCloseable {

    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("proxy", true), NioIoHandler.newFactory());

    private final List<Link> links = new CopyOnWriteArrayList<>();

    private final Channel listener;

    /** Starts a proxy. Whatever {@code front} adds to a client's pipeline sees the bytes first. */
    public ByteProxy(int serverPort, Consumer<ChannelPipeline> front) {
        this.listener = new ServerBootstrap()
                .group(this.loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel client) {
                        front.accept(client.pipeline());
                        new Link(client).connect(serverPort);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
    }

    public int port() {
        return ((InetSocketAddress) this.listener.localAddress()).getPort();
    }

    List<Link> links() {
        return List.copyOf(this.links);
    }

    @Override
    public void close() {
        this.loop.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
    }

    /** One client's connection, and its twin to the server. */
    final class Link {

        private static final int FRAGMENTED_READS = 20;

        private final SocketChannel client;

        private SocketChannel server;

        private volatile boolean webSocket;

        private Random fragments;

        private int fragmentedReads;

        Link(SocketChannel client) {
            this.client = client;
        }

        private void connect(int port) {
            this.client.pipeline().addLast(new Relay(() -> this.server));
            ChannelFuture connecting = new Bootstrap()
                    .group(this.client.eventLoop())
                    .channel(NioSocketChannel.class)
                    .handler(new Relay(() -> this.client))
                    .connect(InetAddress.getLoopbackAddress(), port);
            this.server = (SocketChannel) connecting.channel();
            ByteProxy.this.links.add(this);
            this.client.closeFuture().addListener((closed) -> ByteProxy.this.links.remove(this));
            connecting.addListener((done) -> {
                if (done.isSuccess()) {
                    this.client.config().setAutoRead(true);
                } else {
                    this.client.close();
                }
            });
        }

        boolean isWebSocket() {
            return this.webSocket;
        }

        void cut() {
            this.client.close();
            this.server.close();
        }

        /** Reads nothing from either side for a while, so that neither even sees the other close. */
        void stall(Duration duration) {
            setReading(false);
            this.client.eventLoop().schedule(this::resume, duration.toMillis(), TimeUnit.MILLISECONDS);
        }

        void resume() {
            setReading(true);
        }

        private void setReading(boolean reading) {
            this.client.eventLoop().execute(() -> {
                this.client.config().setAutoRead(reading && (this.server.isActive() || !this.server.isOpen()));
                this.server.config().setAutoRead(reading);
            });
        }

        void halfClose(boolean towardsClient) {
            (towardsClient ? this.client : this.server).shutdownOutput();
        }

        /** Passes the next reads on a few bytes at a time. */
        void fragment(long seed) {
            this.client.eventLoop().execute(() -> {
                this.fragments = new Random(seed);
                this.fragmentedReads = FRAGMENTED_READS;
            });
        }

        private final class Relay extends SimpleChannelInboundHandler<ByteBuf> {

            private final Supplier<Channel> peer;

            Relay(Supplier<Channel> peer) {
                super(ByteBuf.class);
                this.peer = peer;
            }

            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                Link.this.webSocket |= bytes.toString(0, Math.min(12, bytes.readableBytes()), StandardCharsets.US_ASCII)
                        .equals("HTTP/1.1 101");
                boolean fragmenting = Link.this.fragmentedReads-- > 0;
                while (bytes.isReadable()) {
                    int length = fragmenting ? 1 + Link.this.fragments.nextInt(40) : Integer.MAX_VALUE;
                    this.peer.get().writeAndFlush(bytes.readRetainedSlice(Math.min(length, bytes.readableBytes())));
                }
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                this.peer.get().writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                context.close();
            }
        }
    }
}
