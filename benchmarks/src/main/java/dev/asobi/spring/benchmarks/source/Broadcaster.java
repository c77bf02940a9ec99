package dev.asobi.spring.benchmarks.source;

import dev.asobi.spring.benchmarks.SendTimes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Sends the frames of each world or match to its bots, one after another, evenly over time. Runs on one thread. */
final class Broadcaster {

    /** How long one turn may send before sockets get to be read. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final List<World> worlds;

    private final SendTimes sendTimes;

    private final boolean inMatches;

    private double rate;

    private long since;

    private long broadcasts;

    private int next;

    private long sent;

    private long joins;

    Broadcaster(int worlds, int entities, SendTimes sendTimes, boolean inMatches) {
        this.inMatches = inMatches;
        this.worlds = IntStream.range(0, worlds)
                .mapToObj((seed) -> new World(new Herd(seed, entities), new LinkedHashMap<>()))
                .toList();
        this.sendTimes = sendTimes;
    }

    /** Sets the frames a second for each bot. Infinity is as fast as the bots read. */
    void rate(double rate) {
        this.rate = rate;
        this.since = System.nanoTime();
        this.broadcasts = 0;
    }

    void join(Member member, Channel channel) {
        World world = this.worlds.get(member.bot % this.worlds.size());
        this.joins++;
        world.members().put(channel, member);
        channel.closeFuture().addListener((closed) -> world.members().remove(channel));
        if (!this.inMatches) {
            Herd.ring(Session.playerId(member.bot))
                    .forEach((keyframe) -> channel.write(new TextWebSocketFrame(keyframe)));
            channel.writeAndFlush(new TextWebSocketFrame(world.herd().text(true)));
        }
    }

    void sendWhatIsDue() {
        long start = System.nanoTime();
        double due = (start - this.since) / 1e9 * this.rate * this.worlds.size();
        while (this.broadcasts + 1 <= due && System.nanoTime() - start < TURN_NANOS) {
            World world = this.worlds.get(this.next);
            if (Double.isInfinite(this.rate)
                    && !world.members().keySet().stream().allMatch(Channel::isWritable)) {
                return;
            }
            broadcast(world);
            this.broadcasts++;
            this.next = (this.next + 1) % this.worlds.size();
        }
    }

    private void broadcast(World world) {
        Herd herd = world.herd().step();
        ByteBuf frame =
                ByteBufUtil.writeAscii(ByteBufAllocator.DEFAULT, this.inMatches ? herd.matchState() : herd.text(false));
        world.members().forEach((channel, member) -> {
            this.sendTimes.sending(member.bot, herd.sequence());
            channel.writeAndFlush(new TextWebSocketFrame(frame.retainedDuplicate()));
            this.sent++;
            // As on a real server, the ack follows the tick that shows the input.
            if (member.lastInput != member.lastAck) {
                member.lastAck = member.lastInput;
                channel.writeAndFlush(new TextWebSocketFrame("{\"payload\":{\"seq\":" + member.lastAck + ",\"tick\":"
                        + 3 * herd.sequence() + "},\"type\":\"world.ack\"}"));
            }
        });
        frame.release();
    }

    long sent() {
        return this.sent;
    }

    long joins() {
        return this.joins;
    }

    long joined() {
        return this.worlds.stream().mapToLong((world) -> world.members().size()).sum();
    }

    private record World(Herd herd, Map<Channel, Member> members) {}

    /** One bot, and the stamps of its input. */
    static final class Member {

        int bot;

        long lastInput = -1;

        private long lastAck = -1;
    }
}
