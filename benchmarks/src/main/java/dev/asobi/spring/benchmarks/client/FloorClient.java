package dev.asobi.spring.benchmarks.client;

import dev.asobi.spring.benchmarks.SendTimes;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshaker;
import io.netty.handler.codec.http.websocketx.WebSocketClientHandshakerFactory;
import io.netty.handler.codec.http.websocketx.WebSocketVersion;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/**
 * The floor: Netty's WebSocket codec and nothing else. Its input is ready-made text with a counter. Arguments: port, bots,
 * the file of send times, world or match, inputs a second or GUARDS.
 */
public final class FloorClient extends SimpleChannelInboundHandler<Object> {

    private static final int SEQUENCE_OFFSET = "{\"payload\":{\"frame_seq\":".length();

    private static final int MAX_ACK = 100;

    /** Bots send in as many turns as the starter's do, so that both wake as often for it. */
    private static final int TURNS = 20;

    private static final LongAdder ACKS = new LongAdder();

    private final WebSocketClientHandshaker handshaker;

    private final Probe probe;

    private final int bot;

    private final String kind;

    private final int inputsPerSecond;

    private final boolean guards;

    private long turns;

    private long stamp;

    private FloorClient(URI uri, Probe probe, int bot, String kind, String inputs) {
        this.kind = kind;
        this.guards = inputs.equals("GUARDS");
        this.inputsPerSecond = this.guards ? 10 : Integer.parseInt(inputs);
        this.handshaker = WebSocketClientHandshakerFactory.newHandshaker(uri, WebSocketVersion.V13, null, false, null);
        this.probe = probe;
        this.bot = bot;
    }

    public static void main(String[] arguments) throws IOException {
        URI uri = URI.create("ws://127.0.0.1:" + arguments[0] + "/ws");
        int bots = Integer.parseInt(arguments[1]);
        Probe probe = new Probe(new SendTimes(Path.of(arguments[2])));
        // As many threads as the starter takes.
        int threads = Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() / 2));
        Bootstrap bootstrap = new Bootstrap()
                .group(new MultiThreadIoEventLoopGroup(threads, NioIoHandler.newFactory()))
                .channel(NioSocketChannel.class);
        for (int bot = 0; bot < bots; bot++) {
            FloorClient client = new FloorClient(uri, probe, bot, arguments[3], arguments[4]);
            bootstrap
                    .clone()
                    .handler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline().addLast(new HttpClientCodec(), new HttpObjectAggregator(8192), client);
                        }
                    })
                    .connect(uri.getHost(), uri.getPort())
                    .syncUninterruptibly();
        }
        probe.serve(ACKS::sum, (size) -> {
            throw new UnsupportedOperationException("The floor does not grow");
        });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        this.handshaker.handshake(context.channel());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof TextWebSocketFrame frame && frame.content().readableBytes() <= MAX_ACK) {
            ACKS.increment();
        } else if (message instanceof TextWebSocketFrame frame) {
            if (this.probe.isTiming()) {
                this.probe.time(this.bot, sequenceOf(frame.content()));
            }
            this.probe.count();
        } else if (message instanceof FullHttpResponse response) {
            this.handshaker.finishHandshake(context.channel(), response);
            context.channel()
                    .write(new TextWebSocketFrame(
                            "{\"type\":\"session.connect\",\"cid\":\"1\",\"payload\":{\"token\":\"" + this.bot
                                    + "\"}}"));
            context.channel()
                    .writeAndFlush(new TextWebSocketFrame(
                            "{\"type\":\"" + this.kind + ".find_or_create\",\"cid\":\"2\",\"payload\":{}}"));
            if (this.inputsPerSecond > 0) {
                play(context);
            }
        }
    }

    private void play(ChannelHandlerContext context) {
        long period = TimeUnit.SECONDS.toNanos(1) / this.inputsPerSecond;
        context.executor()
                .scheduleAtFixedRate(
                        () -> step(context),
                        Math.floorMod(this.bot % TURNS * period / TURNS - System.nanoTime(), period),
                        period,
                        TimeUnit.NANOSECONDS);
    }

    /** A guard takes 40 steps, rests for 20 and takes 40 back. */
    private void step(ChannelHandlerContext context) {
        String step = "\"dx\":0.9950041652780258,\"dy\":0.09983341664682815";
        if (this.guards) {
            long turn = (this.bot * 37L + this.turns++) % 100;
            if (turn >= 40 && turn < 60) {
                return;
            }
            step = (turn < 40) ? "\"dx\":0.0,\"dy\":-5.0" : "\"dx\":0.0,\"dy\":5.0";
        }
        context.writeAndFlush(new TextWebSocketFrame(
                "{\"type\":\"world.input\",\"payload\":{" + step + "},\"seq\":" + ++this.stamp + "}"));
    }

    private static long sequenceOf(ByteBuf frame) {
        long sequence = 0;
        for (int index = frame.readerIndex() + SEQUENCE_OFFSET; frame.getByte(index) != ','; index++) {
            sequence = 10 * sequence + frame.getByte(index) - '0';
        }
        return sequence;
    }
}
