package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code notification.new}: a notification was stored for the player. */
public record NewNotification(
        String id,
        @JsonAlias("kind") @Nullable String type,
        @Nullable String from,
        @Nullable String subject,
        GameData content,
        @Nullable Instant sentAt) {}
