package dev.asobi.spring.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code match.joined}, and a row of {@code match.list}, where {@code players} is empty.
 *
 * @param phase the phase at that moment, in the same form as a world's, or {@code null} if the game has none
 */
public record MatchInfo(
        String matchId,
        @Nullable String mode,
        @Nullable String status,
        int playerCount,
        int maxPlayers,
        List<String> players,
        @Nullable Boolean listed,
        @Nullable Boolean joinable,
        @Nullable WorldPhase phase) {}
