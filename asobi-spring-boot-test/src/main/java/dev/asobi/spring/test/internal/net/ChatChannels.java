package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The channels that are in use, each with its latest messages. One ends when it has no member and a minute of silence. */
public final class ChatChannels {

    private static final int MAX_MESSAGES = 100;

    private static final long IDLE_MILLIS = 60_000;

    private final Map<String, Channel> channels = new HashMap<>();

    private final Timers timers;

    private final ToLongFunction<String> members;

    ChatChannels(Timers timers, ToLongFunction<String> members) {
        this.timers = timers;
        this.members = members;
    }

    Channel open(String id) {
        return this.channels.computeIfAbsent(id, Channel::new);
    }

    /** Returns the latest messages, oldest first. Reading them keeps the channel in use. */
    public List<ObjectNode> latest(String id, long limit) {
        Channel channel = this.channels.get(id);
        if (channel == null) {
            return List.of();
        }
        channel.usedAt = this.timers.now();
        return channel.messages.stream()
                .skip(Math.max(0, channel.messages.size() - limit))
                .map((message) -> message.deepCopy().without("channel_id"))
                .toList();
    }

    /** Returns the operator's row for each channel. */
    public Stream<ObjectNode> summaries() {
        return this.channels.keySet().stream()
                .map((id) -> Json.object("channel_id", id).put("members", this.members.applyAsLong(id)));
    }

    public void forgetMessages() {
        this.channels.values().forEach((channel) -> channel.messages.clear());
    }

    public void clear() {
        this.channels.clear();
    }

    final class Channel {

        private final Deque<ObjectNode> messages = new ArrayDeque<>(1);

        private final String id;

        private long usedAt = ChatChannels.this.timers.now();

        private Channel(String id) {
            this.id = id;
            ChatChannels.this.timers.after(IDLE_MILLIS, this::endIfIdle);
        }

        void add(ObjectNode message) {
            this.usedAt = ChatChannels.this.timers.now();
            this.messages.add(message);
            if (this.messages.size() > MAX_MESSAGES) {
                this.messages.remove();
            }
        }

        private void endIfIdle() {
            long left = this.usedAt + IDLE_MILLIS - ChatChannels.this.timers.now();
            if (left > 0 || ChatChannels.this.members.applyAsLong(this.id) > 0) {
                ChatChannels.this.timers.after((left > 0) ? left : IDLE_MILLIS, this::endIfIdle);
            } else {
                ChatChannels.this.channels.remove(this.id, this);
            }
        }
    }
}
