package dev.asobi.spring.benchmarks.source;

import dev.asobi.spring.benchmarks.Commands;
import dev.asobi.spring.benchmarks.SendTimes;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The source's process, on loopback. Arguments: places, entities, the file of send times, the kind of place. */
public final class FrameSource {

    /** Small, so that a flood leaves little backlog. */
    private static final int SEND_BUFFER = 32 * 1024;

    private FrameSource() {}

    public static void main(String[] arguments) throws IOException {
        List<Place> places = IntStream.range(0, Integer.parseInt(arguments[0]))
                .mapToObj((seed) -> new Herd(seed, Integer.parseInt(arguments[1])).as(arguments[3].equals("MATCH")))
                .toList();
        Broadcaster broadcaster = new Broadcaster(places, new SendTimes(Path.of(arguments[2])));
        AtomicInteger accounts = new AtomicInteger();
        AtomicLong inputs = new AtomicLong();
        EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        Channel server = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpObjectAggregator(65_536),
                                        new WebSocketServerProtocolHandler("/ws"),
                                        new Session(broadcaster, accounts, inputs));
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .syncUninterruptibly()
                .channel();
        loop.scheduleWithFixedDelay(broadcaster::sendWhatIsDue, 1, 1, TimeUnit.MILLISECONDS);
        Commands.serve((command) -> CompletableFuture.supplyAsync(
                        () -> switch (command) {
                            case "port" -> ((InetSocketAddress) server.localAddress()).getPort();
                            case "joined" -> broadcaster.joined();
                            case "joins" -> broadcaster.joins();
                            case "sent" -> broadcaster.sent();
                            case "longest gap" -> broadcaster.takeLongestGap();
                            case "inputs" -> inputs.get();
                            default -> {
                                broadcaster.rate(
                                        command.equals("flood")
                                                ? Double.POSITIVE_INFINITY
                                                : Double.parseDouble(command.substring("rate ".length())));
                                yield 0;
                            }
                        },
                        loop)
                .join());
    }
}
