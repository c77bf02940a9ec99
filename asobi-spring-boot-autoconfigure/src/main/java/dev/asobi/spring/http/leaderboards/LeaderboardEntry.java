package dev.asobi.spring.http.leaderboards;

import dev.asobi.spring.http.internal.wire.Segments;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A player's place on a board. In a player's lists, {@code subScore} is 0 and {@code id} and {@code updatedAt} null. */
public record LeaderboardEntry(
        @Nullable String id,
        @JsonDeserialize(using = Segments.Reader.class) String leaderboardId,
        String playerId,
        BigDecimal score,
        @Nullable Long subScore,
        @Nullable Integer rank,
        @Nullable Instant updatedAt) {}
