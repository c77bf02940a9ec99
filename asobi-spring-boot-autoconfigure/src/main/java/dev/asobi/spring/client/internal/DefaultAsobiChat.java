package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiChat;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.DirectMessageSent;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The one implementation of {@link AsobiChat}. */
record DefaultAsobiChat(Requests requests) implements AsobiChat {

    private static final int MAX_MESSAGE = 2000;

    @Override
    public CompletableFuture<Void> join(String channelId) {
        return this.requests.chat(channelId, true);
    }

    @Override
    public CompletableFuture<Void> leave(String channelId) {
        return this.requests.chat(channelId, false);
    }

    @Override
    public CompletableFuture<Void> send(String channelId, String content) {
        return this.requests.request(
                "chat.send", Map.of("channel_id", channelId, "content", checked(content)), Void.class);
    }

    @Override
    public CompletableFuture<DirectMessageSent> direct(String recipientId, String content) {
        return this.requests.request(
                "dm.send", Map.of("recipient_id", recipientId, "content", checked(content)), DirectMessageSent.class);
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
