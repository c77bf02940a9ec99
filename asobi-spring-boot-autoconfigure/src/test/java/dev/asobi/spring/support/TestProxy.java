package dev.asobi.spring.support;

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
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A TCP proxy on loopback, before any server, that can cut, stall, half-close, fragment and lose what passes through. */
public final class TestProxy implements AutoCloseable {

    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("proxy", true), NioIoHandler.newFactory());

    private final List<Link> links = new CopyOnWriteArrayList<>();

    private final Map<String, Integer> requests = new ConcurrentHashMap<>();

    private final AtomicReference<String> textToLose = new AtomicReference<>();

    private final URI server;

    private final Channel listener;

    public TestProxy(String serverUrl) {
        this(serverUrl, (pipeline) -> {});
    }

    /** Starts a proxy. Whatever {@code front} adds to a client's pipeline sees the bytes first. */
    public TestProxy(String serverUrl, Consumer<ChannelPipeline> front) {
        this.server = URI.create(serverUrl);
        this.listener = new ServerBootstrap()
                .group(this.loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel client) {
                        front.accept(client.pipeline());
                        new Link(client).connect(TestProxy.this.server);
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
    }

    public int port() {
        return ((InetSocketAddress) this.listener.localAddress()).getPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port() + this.server.getRawPath();
    }

    public List<Link> links() {
        return List.copyOf(this.links);
    }

    /** Drops every WebSocket at both ends, with no close frame. */
    public void cutSockets() {
        this.links.stream().filter(Link::isWebSocket).forEach(Link::cut);
    }

    /** Lets nothing through the open WebSockets, not even their closing, which leaves them half open on the server. */
    public void blackHoleSockets() {
        this.links.stream().filter(Link::isWebSocket).forEach((link) -> link.blackHole = true);
    }

    /** Loses the next frame from the server that holds this text, on either wire. */
    public void loseNextFrameWith(String text) {
        this.textToLose.set(text);
    }

    public boolean hasAFrameToLose() {
        return this.textToLose.get() != null;
    }

    /** Counts the HTTP requests whose path ends with this one. */
    public int requests(String path) {
        return this.requests.entrySet().stream()
                .filter((count) -> count.getKey().endsWith(path))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    @Override
    public void close() {
        this.loop.shutdownGracefully(0, 2, TimeUnit.SECONDS).syncUninterruptibly();
    }

    private static String latin1(ByteBuf bytes) {
        return bytes.toString(StandardCharsets.ISO_8859_1);
    }

    /** One client's connection, and its twin to the server. */
    public final class Link {

        private static final int FRAGMENTED_READS = 20;

        private final SocketChannel client;

        private SocketChannel server;

        private volatile boolean webSocket;

        private volatile boolean blackHole;

        private Random fragments;

        private int fragmentedReads;

        Link(SocketChannel client) {
            this.client = client;
        }

        private void connect(URI target) {
            this.client.pipeline().addLast(new Relay(() -> this.server));
            ChannelFuture connecting = new Bootstrap()
                    .group(this.client.eventLoop())
                    .channel(NioSocketChannel.class)
                    .handler(new ChannelInitializer<SocketChannel>() {
                        @Override
                        protected void initChannel(SocketChannel server) {
                            server.pipeline().addLast(new Frames(), new Relay(() -> Link.this.client));
                        }
                    })
                    .connect(target.getHost(), (target.getPort() != -1) ? target.getPort() : 80);
            this.server = (SocketChannel) connecting.channel();
            TestProxy.this.links.add(this);
            this.client.closeFuture().addListener((closed) -> TestProxy.this.links.remove(this));
            connecting.addListener((done) -> {
                if (done.isSuccess()) {
                    this.client.config().setAutoRead(true);
                } else {
                    this.client.close();
                }
            });
        }

        public boolean isWebSocket() {
            return this.webSocket;
        }

        public void cut() {
            this.client.close();
            this.server.close();
        }

        /** Reads nothing from either side for a while, so that neither even sees the other close. */
        public void stall(Duration duration) {
            setReading(false);
            this.client.eventLoop().schedule(this::resume, duration.toMillis(), TimeUnit.MILLISECONDS);
        }

        public void resume() {
            setReading(true);
        }

        private void setReading(boolean reading) {
            this.client.eventLoop().execute(() -> {
                this.client.config().setAutoRead(reading && (this.server.isActive() || !this.server.isOpen()));
                this.server.config().setAutoRead(reading);
            });
        }

        public void halfClose(boolean towardsClient) {
            (towardsClient ? this.client : this.server).shutdownOutput();
        }

        /** Passes the next reads on a few bytes at a time. */
        public void fragment(long seed) {
            this.client.eventLoop().execute(() -> {
                this.fragments = new Random(seed);
                this.fragmentedReads = FRAGMENTED_READS;
            });
        }

        /** Passes an upgraded connection's bytes on one whole frame at a time, so that one can be lost. */
        private final class Frames extends ByteToMessageDecoder {

            private static final String UPGRADE = "HTTP/1.1 101";

            @Override
            protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
                boolean framed = Link.this.webSocket;
                int length = framed ? frameLength(in) : httpLength(in);
                if (length > in.readableBytes()) {
                    return;
                }
                ByteBuf unit = in.readSlice(length);
                String text = TestProxy.this.textToLose.get();
                if (!(framed
                        && text != null
                        && latin1(unit).contains(text)
                        && TestProxy.this.textToLose.compareAndSet(text, null))) {
                    out.add(unit.retain());
                }
            }

            /** Returns the length of an upgrade's head, or of all that has come of any other reply. */
            private int httpLength(ByteBuf in) {
                String text = latin1(in);
                if (!text.startsWith(UPGRADE)) {
                    return text.length();
                }
                int end = text.indexOf("\r\n\r\n");
                Link.this.webSocket = end >= 0;
                return (end >= 0) ? end + 4 : Integer.MAX_VALUE;
            }

            /** A server's frames are not masked. Lengths 126 and 127 say that the true one follows, in 2 or 8 bytes. */
            private static int frameLength(ByteBuf in) {
                int start = in.readerIndex();
                int length = (in.readableBytes() < 2) ? 0 : in.getUnsignedByte(start + 1);
                if (length < 126 || in.readableBytes() < 10) {
                    return 2 + length;
                }
                return (length == 126)
                        ? 4 + in.getUnsignedShort(start + 2)
                        : 10 + Math.toIntExact(in.getLong(start + 2));
            }
        }

        private final class Relay extends SimpleChannelInboundHandler<ByteBuf> {

            private final Supplier<Channel> peer;

            Relay(Supplier<Channel> peer) {
                super(ByteBuf.class);
                this.peer = peer;
            }

            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                if (Link.this.blackHole) {
                    return;
                }
                if (!Link.this.webSocket && context.channel() == Link.this.client) {
                    latin1(bytes)
                            .lines()
                            .findFirst()
                            .filter((line) -> line.endsWith(" HTTP/1.1"))
                            .ifPresent(
                                    (line) -> TestProxy.this.requests.merge(line.split(" ", -1)[1], 1, Integer::sum));
                }
                boolean fragmenting = Link.this.fragmentedReads-- > 0;
                while (bytes.isReadable()) {
                    int length = fragmenting ? 1 + Link.this.fragments.nextInt(40) : Integer.MAX_VALUE;
                    this.peer.get().writeAndFlush(bytes.readRetainedSlice(Math.min(length, bytes.readableBytes())));
                }
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                if (!Link.this.blackHole) {
                    this.peer.get().writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
                }
            }

            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                context.close();
            }
        }
    }
}
