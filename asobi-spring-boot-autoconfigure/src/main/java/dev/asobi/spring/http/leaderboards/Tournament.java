package dev.asobi.spring.http.leaderboards;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A tournament. Only players are told its {@code metadata}, and only operators whether it is {@code live}. */
public record Tournament(
        String id,
        String name,
        String status,
        String leaderboardId,
        @Nullable Integer maxEntries,
        GameData entryFee,
        GameData rewards,
        GameData metadata,
        @Nullable Boolean live,
        Instant startAt,
        Instant endAt,
        Instant insertedAt) {}
