package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.concurrent.TimerThread;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.Tls;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.AbstractWebSocketClient;

/**
 * Serves every socket of an application from a few threads, which start with the first socket. An upgrade that is answered
 * with an ordinary response fails with Spring's {@code RestClientResponseException}.
 */
public final class NettyWebSocketClient extends AbstractWebSocketClient implements AutoCloseable {

    /** The session attribute that holds the upgrade response's {@code Set-Cookie} values, as a list. */
    public static final String SET_COOKIE = "asobi.set-cookie";

    private static final int MAX_THREADS = 8;

    /** A peer that leaves this much unread is given up. */
    private static final WriteBufferWaterMark UNSENT_LIMIT = new WriteBufferWaterMark(4 << 20, 8 << 20);

    /** As Netty's default, of which each socket would have its own. */
    private static final RecvByteBufAllocator READ_BUFFERS = new AdaptiveRecvByteBufAllocator().maxMessagesPerRead(16);

    private final SingletonSupplier<EventLoopGroup> loops = SingletonSupplier.of(this::startLoops);

    private final @Nullable Tls tls;

    private final Proxies proxies;

    private final int maxMessageSize;

    private final Duration handshakeTimeout;

    /** A socket keeps its address, so equal ones are shared. */
    private final AtomicReference<@Nullable InetSocketAddress> lastAddress = new AtomicReference<>();

    private volatile boolean started;

    public NettyWebSocketClient(@Nullable Tls tls, Proxies proxies, int maxMessageSize, Duration handshakeTimeout) {
        this.tls = tls;
        this.proxies = proxies;
        this.maxMessageSize = maxMessageSize;
        this.handshakeTimeout = handshakeTimeout;
    }

    private EventLoopGroup startLoops() {
        this.started = true;
        int threads = Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() / 2));
        return new MultiThreadIoEventLoopGroup(
                threads, TimerThread.daemons("asobi-watchdog-"), NioIoHandler.newFactory()) {

            @Override
            protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... args) {
                return new SocketLoop(this, executor, handlers);
            }
        };
    }

    @Override
    protected CompletableFuture<WebSocketSession> executeInternal(
            WebSocketHandler handler,
            HttpHeaders headers,
            URI uri,
            List<String> subProtocols,
            List<WebSocketExtension> extensions,
            Map<String, Object> attributes) {
        boolean secure = "wss".equals(uri.getScheme());
        int port = (uri.getPort() != -1) ? uri.getPort() : (secure ? 443 : 80);
        CompletableFuture<WebSocketSession> opened = new CompletableFuture<>();
        try {
            String host = Objects.requireNonNull(uri.getHost());
            InetSocketAddress proxy = this.proxies.addressFor(uri);
            // Looked up on the caller's thread: on a socket thread, a slow name server would stall every bot.
            InetSocketAddress address = (proxy != null)
                    ? new InetSocketAddress(InetAddress.getByName(proxy.getHostString()), proxy.getPort())
                    : new InetSocketAddress(InetAddress.getByName(host), port);
            SSLEngine engine = secure ? engine(host, port) : null;
            Consumer<Channel> upgrade = (channel) -> {
                if (engine != null) {
                    channel.pipeline().addLast(new SslHandler(engine));
                }
                NettySession session = new NettySession(channel, uri, this.maxMessageSize);
                new Handshake(session, headers, handler, this.handshakeTimeout, opened).addTo(channel.pipeline());
            };
            Consumer<Channel> first = (proxy == null)
                    ? upgrade
                    : (channel) -> new ProxyTunnel(
                                    host + ":" + port,
                                    proxy,
                                    this.proxies.authorization(),
                                    this.handshakeTimeout,
                                    opened,
                                    upgrade)
                            .addTo(channel.pipeline());
            new Bootstrap()
                    .group(this.loops.obtain())
                    .channel(NioSocketChannel.class)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int)
                            Math.min(Integer.MAX_VALUE, this.handshakeTimeout.toMillis()))
                    .option(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_LIMIT)
                    .option(ChannelOption.RECVBUF_ALLOCATOR, READ_BUFFERS)
                    .handler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            first.accept(channel);
                        }
                    })
                    .connect(this.lastAddress.updateAndGet((last) -> address.equals(last) ? last : address))
                    .addListener((connect) -> {
                        if (!connect.isSuccess()) {
                            opened.completeExceptionally(connect.cause());
                        }
                    });
        } catch (UnknownHostException | NoSuchAlgorithmException ex) {
            opened.completeExceptionally(ex);
        }
        return opened;
    }

    private SSLEngine engine(String host, int port) throws NoSuchAlgorithmException {
        Tls tls = (this.tls != null) ? this.tls : new Tls(SSLContext.getDefault(), null, null);
        SSLEngine engine = tls.context().createSSLEngine(host.replaceAll("[\\[\\]]", ""), port);
        engine.setUseClientMode(true);
        engine.setSSLParameters(tls.parameters());
        return engine;
    }

    @Override
    public void close() {
        if (this.started) {
            this.loops.obtain().shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly(3, TimeUnit.SECONDS);
        }
    }
}
