package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code dm.message}: a message from another player. */
public record DirectMessage(
        @Nullable String channelId,
        String senderId,
        String content,
        @JsonAlias("ts") @Nullable Instant sentAt) {}
