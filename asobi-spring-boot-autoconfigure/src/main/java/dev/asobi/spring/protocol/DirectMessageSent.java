package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code dm.sent}: a direct message was accepted. Asobi 0.97 names only the channel. */
public record DirectMessageSent(
        @Nullable String channelId,
        @Nullable String recipientId,
        @JsonAlias("ts") @Nullable Instant sentAt) {}
