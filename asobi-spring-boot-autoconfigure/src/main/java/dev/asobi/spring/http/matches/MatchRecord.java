package dev.asobi.spring.http.matches;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What is kept of a match that has ended. Its {@code result} is the one that the game's script gave. */
public record MatchRecord(
        String id,
        @Nullable String mode,
        String status,
        GameData result,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        Instant insertedAt) {}
