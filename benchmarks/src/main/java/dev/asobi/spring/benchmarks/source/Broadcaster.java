package dev.asobi.spring.benchmarks.source;

import dev.asobi.spring.benchmarks.SendTimes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Sends the frames of each world or match to its bots, one after another, evenly over time. Runs on one thread. */
final class Broadcaster {

    /** How long one turn may send before sockets get to be read. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final List<World> worlds = new ArrayList<>();

    private final SendTimes sendTimes;

    private final boolean patrols;

    private double rate;

    private long since;

    private long broadcasts;

    private int next;

    private long sent;

    private long joins;

    private long longestGap;

    /** With no places, it makes a {@link Patrol} for each 25 bots that arrive. */
    Broadcaster(List<Place> places, SendTimes sendTimes) {
        places.forEach((place) -> this.worlds.add(new World(place, new LinkedHashMap<>())));
        this.patrols = places.isEmpty();
        this.sendTimes = sendTimes;
    }

    /** Sets the frames a second for each bot. Infinity is as fast as the bots read. */
    void rate(double rate) {
        this.rate = rate;
        this.since = System.nanoTime();
        this.broadcasts = 0;
    }

    void join(Member member, Channel channel) {
        World world = worldOf(member.bot);
        this.joins++;
        world.members().put(channel, member);
        channel.closeFuture().addListener((closed) -> world.members().remove(channel));
        world.place().join(member).forEach((frame) -> channel.write(new TextWebSocketFrame(frame)));
        channel.flush();
    }

    private World worldOf(int bot) {
        if (!this.patrols) {
            return this.worlds.get(bot % this.worlds.size());
        }
        while (this.worlds.size() <= bot / Patrol.SIZE) {
            this.worlds.add(new World(new Patrol(), new LinkedHashMap<>()));
            rate(this.rate);
        }
        return this.worlds.get(bot / Patrol.SIZE);
    }

    void input(Member member, JsonNode frame) {
        member.lastInput = frame.path("seq").asLong();
        if (member.guard != null) {
            JsonNode step = frame.path("payload");
            this.longestGap = Math.max(
                    this.longestGap,
                    member.guard.step(
                            step.path("dx").asDouble(), step.path("dy").asDouble()));
        }
    }

    /** Returns the most microseconds between two steps of a walk since it was last asked. */
    long takeLongestGap() {
        long gap = this.longestGap;
        this.longestGap = 0;
        return gap / 1000;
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
        ByteBuf frame =
                ByteBufUtil.writeAscii(ByteBufAllocator.DEFAULT, world.place().next());
        long sequence = world.place().sequence();
        world.members().forEach((channel, member) -> {
            this.sendTimes.sending(member.bot, sequence);
            channel.writeAndFlush(new TextWebSocketFrame(frame.retainedDuplicate()));
            this.sent++;
            // As on a real server, the ack follows the tick that shows the input.
            if (member.lastInput != member.lastAck) {
                member.lastAck = member.lastInput;
                channel.writeAndFlush(new TextWebSocketFrame("{\"payload\":{\"seq\":" + member.lastAck + ",\"tick\":"
                        + 3 * sequence + "},\"type\":\"world.ack\"}"));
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

    private record World(Place place, Map<Channel, Member> members) {}

    /** One bot, and the stamps of its input. */
    static final class Member {

        int bot;

        Patrol.@Nullable Guard guard;

        private long lastInput = -1;

        private long lastAck = -1;
    }
}
