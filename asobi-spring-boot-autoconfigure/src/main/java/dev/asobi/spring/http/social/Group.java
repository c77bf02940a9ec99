package dev.asobi.spring.http.social;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A group of players. Its chat channel is {@code room:} followed by its id. */
public record Group(
        String id,
        String name,
        @Nullable String description,
        @Nullable Integer maxMembers,
        boolean open,
        @Nullable String creatorId,
        GameData metadata,
        Instant insertedAt,
        Instant updatedAt) {}
