package dev.asobi.spring.http.matches;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A closed vote. The shapes of {@code votesCast}, by player id, and of {@code result} depend on its method. */
public record Vote(
        String id,
        String matchId,
        String template,
        String method,
        GameData options,
        GameData votesCast,
        GameData result,
        GameData distribution,
        @Nullable Double turnout,
        @Nullable Integer eligibleCount,
        long windowMs,
        @Nullable Instant openedAt,
        @Nullable Instant closedAt,
        Instant insertedAt) {}
