package dev.asobi.spring.protocol;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code world.joined}, and a row of {@code world.list}, where {@code players} is empty.
 *
 * @param phase the phase at that moment, or {@code null} if the game has none; a row lacks its config and timers
 */
public record WorldInfo(
        String worldId,
        @Nullable String mode,
        @Nullable String status,
        int playerCount,
        int maxPlayers,
        List<String> players,
        int gridSize,
        @Nullable Instant startedAt,
        @Nullable Boolean listed,
        @Nullable Boolean quickPlay,
        @Nullable WorldPhase phase) {}
