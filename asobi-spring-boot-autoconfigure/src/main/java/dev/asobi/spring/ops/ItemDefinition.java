package dev.asobi.spring.ops;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A kind of item. */
public record ItemDefinition(
        String id,
        String slug,
        String name,
        String category,
        @Nullable String rarity,
        boolean stackable,
        GameData metadata,
        Instant insertedAt,
        Instant updatedAt) {}
