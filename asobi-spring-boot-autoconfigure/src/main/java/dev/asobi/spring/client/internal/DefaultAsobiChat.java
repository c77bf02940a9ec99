package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiChat;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.DirectMessageSent;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The one implementation of {@link AsobiChat}. */
record DefaultAsobiChat(ClientSession session) implements AsobiChat {

    private static final int MAX_MESSAGE = 2000;

    @Override
    public CompletableFuture<Void> join(String channelId) {
        return this.session.requests.chat(literal(channelId), true);
    }

    @Override
    public CompletableFuture<Void> leave(String channelId) {
        return this.session.requests.chat(literal(channelId), false);
    }

    @Override
    public CompletableFuture<Void> send(String channelId, String content) {
        return this.session.requests.request(
                "chat.send", Map.of("channel_id", literal(channelId), "content", checked(content)), Void.class);
    }

    @Override
    public CompletableFuture<Void> nearby(String content) {
        String channel;
        try {
            channel = this.session.locked(this.session.placement::zoneChannel);
        } catch (AsobiException ex) {
            // Having no zone passes, like having no socket, so it must not end the caller's routine.
            if (ex.reason().equals("no_zone")) {
                return CompletableFuture.failedFuture(ex);
            }
            throw ex;
        }
        return send(channel, content);
    }

    @Override
    public CompletableFuture<DirectMessageSent> direct(String recipientId, String content) {
        return this.session.requests.request(
                "dm.send", Map.of("recipient_id", recipientId, "content", checked(content)), DirectMessageSent.class);
    }

    // The server would take the placeholder for the name of a zone, in which nobody is.
    private static String literal(String channelId) {
        if (channelId.contains(JoinPlan.ZONE)) {
            throw new AsobiException(
                    "invalid_channel_id",
                    "{zone} works only in join.channels: name the channel there, and speak in it with nearby");
        }
        return channelId;
    }

    // The server drops a longer chat message without a word.
    private static String checked(String content) {
        int bytes = content.getBytes(StandardCharsets.UTF_8).length;
        if (bytes > MAX_MESSAGE) {
            throw new AsobiException(
                    "content_too_large",
                    String.format(
                            Locale.ROOT,
                            "This message is %,d bytes of UTF-8, and the server's limit is %,d",
                            bytes,
                            MAX_MESSAGE));
        }
        return content;
    }
}
