package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code chat.message}: a message in a joined channel, the player's own included. */
public record ChatMessage(
        String channelId,
        String senderId,
        String content,
        @JsonAlias("ts") @Nullable Instant sentAt) {}
