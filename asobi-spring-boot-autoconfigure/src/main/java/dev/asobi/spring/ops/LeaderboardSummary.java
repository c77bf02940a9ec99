package dev.asobi.spring.ops;

import dev.asobi.spring.http.internal.wire.Segments;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A board with its stored entries counted. Players can read it only while it is {@code live}. */
public record LeaderboardSummary(
        @JsonDeserialize(using = Segments.Reader.class) String boardId,
        boolean live,
        long entries,
        @Nullable BigDecimal topScore,
        @Nullable Instant updatedAt) {}
