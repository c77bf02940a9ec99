package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a socket in each wanted chat channel exactly once. The server forgets channels with the socket, and counts
 * joins: two would bring two copies of each message.
 */
final class Channels {

    private static final Backoff RETRY_BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(15));

    /** The names as they were given, which can hold {@link JoinPlan#PLACE_ID}. */
    private List<String> wanted;

    private final Map<String, Channel> channels = new LinkedHashMap<>(2);

    private final RandomGenerator random;

    private final Consumer<Effect> effects;

    private @Nullable String placeId;

    private @Nullable String lastWorld;

    private @Nullable String lastMatch;

    Channels(List<String> configured, RandomGenerator random, Consumer<Effect> effects) {
        this.wanted = configured;
        this.random = random;
        this.effects = effects;
    }

    boolean needsPlaceId() {
        return this.wanted.stream().anyMatch((name) -> name.contains(JoinPlan.PLACE_ID));
    }

    void socketLost() {
        // A user's join that is on its way gets its own failure, or waits for the next socket.
        this.channels.values().removeIf((channel) -> channel.callers.isEmpty());
    }

    /** A place's channels are named after it and open only to its players, so they follow the player to the next. */
    void follow(@Nullable String world, @Nullable String match) {
        this.lastWorld = rename(this.lastWorld, world);
        this.lastMatch = rename(this.lastMatch, match);
        String current = (world != null) ? world : match;
        if (!Objects.equals(current, this.placeId)) {
            this.placeId = current;
            this.channels.values().forEach((channel) -> channel.retryAt = 0);
        }
    }

    private @Nullable String rename(@Nullable String before, @Nullable String now) {
        if (before != null && now != null && !before.equals(now)) {
            this.wanted = this.wanted.stream()
                    .map((name) -> name.replace(before, now))
                    .toList();
        }
        return (now != null) ? now : before;
    }

    void join(String name, Caller caller) {
        Channel channel = this.channels.computeIfAbsent(name, (key) -> new Channel());
        if (channel.joined) {
            this.effects.accept(new Effect.Finish(caller, null, null));
            return;
        }
        channel.callers.add(caller);
        if (channel.pending == null) {
            send(name, channel);
        }
    }

    void leave(String name, @Nullable Caller caller) {
        if (caller != null) {
            this.wanted = this.wanted.stream()
                    .filter((other) -> !name.equals(resolve(other)))
                    .toList();
        }
        Channel channel = this.channels.remove(name);
        if (channel != null) {
            finish(channel, new AsobiException("cancelled", "The channel was left before it had been joined"));
        }
        this.effects.accept(new Effect.Send(message("chat.leave", name), new Intent.Leave(caller)));
    }

    void answered(Intent.JoinChannel intent, @Nullable AsobiException failure, boolean inPlace, long now) {
        String name = intent.channel();
        Channel channel = this.channels.get(name);
        if (channel == null || channel.pending != intent) {
            return;
        }
        channel.pending = null;
        channel.joined = failure == null;
        channel.refusal = failure;
        boolean isWanted = resolved().contains(name);
        if (failure == null && !isWanted && !channel.callers.isEmpty()) {
            this.wanted = Stream.concat(this.wanted.stream(), Stream.of(name)).toList();
        }
        finish(channel, failure);
        if (failure instanceof AsobiTimeoutException) {
            // It may have run, and the next join would then be the second.
            this.effects.accept(new Effect.Send(message("chat.leave", name), new Intent.UndoJoin()));
        }
        if (failure != null) {
            channel.retryAt = now + RETRY_BACKOFF.delay(channel.failures++, this.random);
            if (isWanted && inPlace && !(failure instanceof AsobiConnectionException)) {
                this.effects.accept(new Effect.Warn("channel", "is " + problem(name, channel)));
            }
        }
    }

    private void finish(Channel channel, @Nullable AsobiException failure) {
        channel.callers.forEach((caller) -> this.effects.accept(new Effect.Finish(caller, null, failure)));
        channel.callers.clear();
    }

    /** Joins and leaves until the socket has the wanted channels, and returns when to try the refused ones again. */
    long advance(long now) {
        if (this.wanted.isEmpty() && this.channels.isEmpty()) {
            return Long.MAX_VALUE;
        }
        List<String> names = resolved();
        for (String name : List.copyOf(this.channels.keySet())) {
            Channel channel = requireNonNull(this.channels.get(name));
            if (channel.joined && !names.contains(name)) {
                leave(name, null);
            } else if (channel.pending == null && !names.contains(name)) {
                this.channels.remove(name);
            }
        }
        long next = Long.MAX_VALUE;
        for (String name : names) {
            Channel channel = this.channels.computeIfAbsent(name, (key) -> new Channel());
            if (!channel.joined && channel.pending == null && channel.retryAt <= now) {
                send(name, channel);
            } else if (!channel.joined && channel.pending == null) {
                next = Math.min(next, channel.retryAt);
            }
        }
        return next;
    }

    /** Names the first wanted channel that the client does not hear, if there is one. */
    @Nullable
    String problem() {
        for (Map.Entry<String, Channel> entry : this.channels.entrySet()) {
            if (!entry.getValue().joined && entry.getValue().callers.isEmpty()) {
                return problem(entry.getKey(), entry.getValue());
            }
        }
        return null;
    }

    private static String problem(String name, Channel channel) {
        return "not yet in the channel " + LogText.of(name)
                + ((channel.refusal != null) ? ": " + channel.refusal.getMessage() : "");
    }

    private void send(String name, Channel channel) {
        Intent.JoinChannel intent = new Intent.JoinChannel(name, !channel.callers.isEmpty());
        channel.pending = intent;
        this.effects.accept(new Effect.Send(message("chat.join", name), intent));
    }

    private List<String> resolved() {
        return this.wanted.stream().map(this::resolve).filter(Objects::nonNull).toList();
    }

    private @Nullable String resolve(String name) {
        if (this.placeId == null) {
            return name.contains(JoinPlan.PLACE_ID) ? null : name;
        }
        return name.replace(JoinPlan.PLACE_ID, this.placeId);
    }

    private static Message message(String type, String channel) {
        return new Message(type, Map.of("channel_id", channel));
    }

    private static final class Channel {

        final List<Caller> callers = new ArrayList<>(0);

        Intent.@Nullable JoinChannel pending;

        boolean joined;

        @Nullable
        AsobiException refusal;

        int failures;

        long retryAt;
    }
}
