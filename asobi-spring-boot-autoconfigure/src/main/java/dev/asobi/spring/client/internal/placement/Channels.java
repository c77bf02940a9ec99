package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.Zone;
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

    /** The names as they were given, which can hold {@link JoinPlan#PLACE_ID} and {@link JoinPlan#ZONE}. */
    private List<String> wanted;

    private final Map<String, Channel> channels = new LinkedHashMap<>(2);

    private final RandomGenerator random;

    private final Consumer<Effect> effects;

    private @Nullable String placeId;

    private @Nullable String lastWorld;

    private @Nullable String lastMatch;

    private boolean inWorld;

    /** Where the player's entity was last seen. It stays while the entity is gone, as in a death or a teleport. */
    private @Nullable Zone zone;

    /** Whether the player has changed zones since the last {@link #advance}. */
    private boolean hasCrossed;

    Channels(List<String> configured, RandomGenerator random, Consumer<Effect> effects) {
        this.wanted = configured;
        this.random = random;
        this.effects = effects;
    }

    boolean needsPlaceId() {
        return this.wanted.stream().anyMatch((name) -> name.contains(JoinPlan.PLACE_ID));
    }

    @Nullable
    Zone zone() {
        return this.zone;
    }

    void setZone(@Nullable Zone zone) {
        this.hasCrossed = this.zone != null && zone != null;
        this.zone = zone;
    }

    String zoneChannel() {
        String name = this.wanted.stream()
                .filter(Channels::followsZone)
                .findFirst()
                .orElseThrow(
                        () -> new AsobiException(
                                "no_zone_channel",
                                "No channel follows the player's zone: add \"prox:{id}:{zone}\" to join.channels, and do not leave it"));
        String channel = resolve(name);
        if (channel == null) {
            throw new AsobiException("no_zone", "Cannot speak to those nearby: " + whyNoZone());
        }
        return channel;
    }

    private String whyNoZone() {
        if (!this.inWorld) {
            return "the player is not in a world";
        }
        return (this.zone == null) ? "no zone has shown the player's entity yet" : "the world's id is not known yet";
    }

    private static boolean followsZone(String name) {
        return name.contains(JoinPlan.ZONE);
    }

    void socketLost() {
        this.inWorld = false;
        // A user's join that is on its way gets its own failure, or waits for the next socket.
        this.channels.values().removeIf((channel) -> channel.callers.isEmpty());
    }

    /** A place's channels are named after it and open only to its players, so they follow the player to the next. */
    void follow(@Nullable String world, @Nullable String match, boolean inWorld) {
        this.inWorld = inWorld;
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
            keep(name);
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
        Channel leaving = new Channel();
        Channel channel = this.channels.put(name, leaving);
        if (channel != null) {
            finish(channel, new AsobiException("cancelled", "The channel was left before it had been joined"));
        }
        sendLeave(name, leaving, new Intent.Leave(caller));
    }

    /** Takes the outcome of any leave. One that failed with the socket still open may never have reached the server. */
    void left(Intent intent, @Nullable AsobiException failure, long now) {
        this.channels.forEach((name, channel) -> {
            if (channel.pending == intent) {
                channel.pending = null;
                channel.mustLeave = failure != null && !(failure instanceof AsobiConnectionException);
                if (failure != null) {
                    channel.retryAt = now + RETRY_BACKOFF.delay(channel.failures++, this.random);
                    finish(channel, failure);
                } else if (!channel.callers.isEmpty()) {
                    send(name, channel);
                }
            }
        });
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
        if (failure == null && !channel.callers.isEmpty()) {
            keep(name);
        }
        finish(channel, failure);
        if (failure instanceof AsobiTimeoutException) {
            // It may have run, and the next join would then be the second.
            sendLeave(name, channel, new Intent.Housekeeping());
        }
        if (failure != null) {
            channel.retryAt = now + RETRY_BACKOFF.delay(channel.failures++, this.random);
            if (isWanted && inPlace && !(failure instanceof AsobiConnectionException)) {
                this.effects.accept(new Effect.Warn("channel", "is " + problem(name, channel)));
            }
        }
    }

    /** Keeps a channel that the user has joined, also after the player has left the zone that it is named after. */
    private void keep(String name) {
        if (this.wanted.stream().noneMatch((other) -> !followsZone(other) && name.equals(resolve(other)))) {
            this.wanted = Stream.concat(this.wanted.stream(), Stream.of(name)).toList();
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
            } else if (channel.pending == null && !channel.mustLeave && !names.contains(name)) {
                this.channels.remove(name);
            }
        }
        names.forEach((name) -> this.channels.computeIfAbsent(name, (key) -> new Channel()));
        long next = Long.MAX_VALUE;
        for (Map.Entry<String, Channel> entry : this.channels.entrySet()) {
            Channel channel = entry.getValue();
            channel.isCrossing |= this.hasCrossed && (channel.pending == null || channel.mustLeave);
            if (!channel.joined && channel.pending == null && channel.retryAt <= now) {
                send(entry.getKey(), channel);
            } else if (!channel.joined && channel.pending == null) {
                next = Math.min(next, channel.retryAt);
            }
        }
        this.hasCrossed = false;
        return next;
    }

    /** Names the first wanted channel that the client does not hear, if there is one. */
    @Nullable
    String problem() {
        for (Map.Entry<String, Channel> entry : this.channels.entrySet()) {
            Channel channel = entry.getValue();
            boolean isExcused = (channel.isCrossing && channel.refusal == null)
                    || (channel.mustLeave && !resolved().contains(entry.getKey()));
            if (!channel.joined && channel.callers.isEmpty() && !isExcused) {
                return problem(entry.getKey(), channel);
            }
        }
        boolean lacksZone =
                this.inWorld && this.wanted.stream().anyMatch((name) -> followsZone(name) && resolve(name) == null);
        return lacksZone ? "not yet in its zone's channel: " + whyNoZone() : null;
    }

    private static String problem(String name, Channel channel) {
        return "not yet in the channel " + LogText.of(name)
                + ((channel.refusal != null) ? ": " + channel.refusal.getMessage() : "");
    }

    private void sendLeave(String name, Channel channel, Intent intent) {
        channel.mustLeave = true;
        channel.pending = intent;
        this.effects.accept(new Effect.Send(message("chat.leave", name), intent));
    }

    /** Sends a join, or the leave that has to come before it. */
    private void send(String name, Channel channel) {
        if (channel.mustLeave) {
            sendLeave(name, channel, new Intent.Housekeeping());
            return;
        }
        Intent.JoinChannel intent = new Intent.JoinChannel(name, !channel.callers.isEmpty());
        channel.pending = intent;
        this.effects.accept(new Effect.Send(message("chat.join", name), intent));
    }

    private List<String> resolved() {
        return this.wanted.stream().map(this::resolve).filter(Objects::nonNull).toList();
    }

    private @Nullable String resolve(String name) {
        if (followsZone(name)) {
            return (this.inWorld && this.zone != null)
                    ? resolve(name.replace(JoinPlan.ZONE, this.zone.x() + "," + this.zone.y()))
                    : null;
        }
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

        /** The join or leave that awaits its answer. */
        @Nullable
        Intent pending;

        /** Whether the server may count a join that is to be undone. No other join is sent until it has been. */
        boolean mustLeave;

        boolean joined;

        /** Whether a change of zone caused the join, which does not cost the client its readiness unless it fails. */
        boolean isCrossing;

        @Nullable
        AsobiException refusal;

        int failures;

        long retryAt;
    }
}
