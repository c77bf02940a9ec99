package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.LogText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Remembers chat channels and presence, which the server forgets with the socket, and sets them again. */
final class Channels {

    private final Player player;

    /** Each wanted channel, and whether this socket has asked for it. */
    private final Map<String, Boolean> wanted = new LinkedHashMap<>();

    private @Nullable String presence;

    private @Nullable String lastWorld;

    private @Nullable String lastMatch;

    Channels(Player player, List<String> planned) {
        this.player = player;
        planned.forEach((channel) -> this.wanted.put(channel, false));
    }

    CompletableFuture<Frame> join(String channel) {
        CompletableFuture<Frame> reply = call("chat.join", channel);
        reply.thenRun(() -> this.wanted.put(channel, true));
        return reply;
    }

    CompletableFuture<Frame> leave(String channel) {
        this.wanted.remove(channel);
        CompletableFuture<Frame> reply = call("chat.leave", channel);
        reply.thenRun(() -> this.wanted.remove(channel));
        return reply;
    }

    CompletableFuture<Frame> presence(String status) {
        CompletableFuture<Frame> reply = this.player.requests.call("presence.update", Map.of("status", status), null);
        reply.thenRun(() -> this.presence = status);
        return reply;
    }

    void socketOpened() {
        if (this.presence != null) {
            presence(this.presence);
        }
        this.wanted.replaceAll((channel, asked) -> false);
        restore();
    }

    /** A world's or match's channels are named after it and open only to its players, so they follow it. */
    void entered(Kind kind, String id) {
        String before = (kind == Kind.WORLD) ? this.lastWorld : this.lastMatch;
        if (kind == Kind.WORLD) {
            this.lastWorld = id;
        } else {
            this.lastMatch = id;
        }
        for (String channel : List.copyOf(this.wanted.keySet())) {
            if (before != null && !before.equals(id) && channel.contains(before)) {
                if (Boolean.TRUE.equals(this.wanted.remove(channel))) {
                    call("chat.leave", channel);
                }
                this.wanted.put(channel.replace(before, id), false);
            }
        }
        restore();
    }

    void restore() {
        for (String channel : List.copyOf(this.wanted.keySet())) {
            if (this.wanted.replace(channel, false, true)) {
                boolean early = this.player.places.wanted() != null;
                call("chat.join", channel).whenComplete((frame, failure) -> {
                    if (failure != null && this.player.connection.isOpen()) {
                        refused(channel, early, failure);
                    }
                });
            }
        }
    }

    private void refused(String channel, boolean early, Throwable failure) {
        this.wanted.replace(channel, false);
        if (!early) {
            this.player
                    .spec
                    .group()
                    .log()
                    .warn(
                            "channel",
                            () -> "%s cannot join the channel %s. %s"
                                    .formatted(this.player.spec.name(), LogText.of(channel), failure.getMessage()));
        } else if (this.player.places.wanted() == null) {
            restore();
        }
    }

    private CompletableFuture<Frame> call(String type, String channel) {
        return this.player.requests.call(type, Map.of("channel_id", channel), null);
    }
}
