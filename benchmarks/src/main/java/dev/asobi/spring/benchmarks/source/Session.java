package dev.asobi.spring.benchmarks.source;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Answers one connection: a sign-in over HTTP, or a bot's socket. A bot's token is its number. */
final class Session extends SimpleChannelInboundHandler<Object> {

    private static final JsonMapper MAPPER = new JsonMapper();

    private final Broadcaster broadcaster;

    private final AtomicInteger accounts;

    private final AtomicLong inputs;

    private final Broadcaster.Member member = new Broadcaster.Member();

    Session(Broadcaster broadcaster, AtomicInteger accounts, AtomicLong inputs) {
        this.broadcaster = broadcaster;
        this.accounts = accounts;
        this.inputs = inputs;
    }

    static String playerId(int bot) {
        return "01a2ae11-f5d0-7a84-8d9c-%012d".formatted(bot);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof TextWebSocketFrame frame) {
            answer(context.channel(), MAPPER.readTree(frame.text()));
        } else if (message instanceof FullHttpRequest) {
            int account = this.accounts.getAndIncrement();
            byte[] body = MAPPER.writeValueAsBytes(Map.of(
                    "player_id",
                    playerId(account),
                    "username",
                    "bot" + account,
                    "access_token",
                    String.valueOf(account),
                    "refresh_token",
                    "unused"));
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
            context.writeAndFlush(response);
        }
    }

    private void answer(Channel channel, JsonNode frame) {
        switch (frame.path("type").asString()) {
            case "session.connect" -> {
                this.member.bot = Integer.parseInt(frame.at("/payload/token").asString());
                reply(
                        channel,
                        frame,
                        "session.connected",
                        Map.of("player_id", playerId(this.member.bot), "wire", "json"));
            }
            case "session.heartbeat" ->
                reply(channel, frame, "session.heartbeat", Map.of("ts", System.currentTimeMillis()));
            case "world.find_or_create", "world.join" -> {
                reply(
                        channel,
                        frame,
                        "world.joined",
                        Map.of("world_id", "01a2ae11-f5ec-7d4e-82e0-ebed931a41e5", "mode", "benchmark"));
                this.broadcaster.join(this.member, channel);
            }
            case "match.find_or_create" -> {
                reply(
                        channel,
                        frame,
                        "match.joined",
                        Map.of(
                                "match_id",
                                "01a2ae11-f5ec-7d4e-82e0-ebed931a41e6",
                                "mode",
                                "benchmark",
                                "players",
                                List.of(playerId(this.member.bot))));
                this.broadcaster.join(this.member, channel);
            }
            // A client asks this way whether its new socket was resumed.
            case "vote.veto" -> reply(channel, frame, "error", Map.of("reason", "not_in_match"));
            // A client asks this way whether it is still in a quiet world.
            case "chat.join" ->
                reply(channel, frame, "chat.joined", Map.of("channel_id", frame.at("/payload/channel_id")));
            case "chat.leave" ->
                reply(channel, frame, "chat.left", Map.of("channel_id", frame.at("/payload/channel_id")));
            // A client tells other processes of its player this way. There are none here.
            case "dm.send" -> reply(channel, frame, "dm.sent", Map.of("channel_id", "dm"));
            case "world.input" -> {
                this.inputs.incrementAndGet();
                this.broadcaster.input(this.member, frame);
            }
            default -> System.err.println("The frame source does not answer " + frame.path("type"));
        }
    }

    private static void reply(Channel channel, JsonNode request, String type, Map<String, Object> payload) {
        channel.writeAndFlush(new TextWebSocketFrame(
                MAPPER.writeValueAsString(Map.of("type", type, "cid", request.path("cid"), "payload", payload))));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        // Clients are killed at the end of a trial.
        if (!(cause instanceof IOException)) {
            cause.printStackTrace();
        }
        context.close();
    }
}
