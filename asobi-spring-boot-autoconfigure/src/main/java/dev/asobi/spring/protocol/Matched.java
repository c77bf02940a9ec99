package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code match.matched}: the player is already in. For a mode that a world backs, {@code matchId} is the world's id. */
public record Matched(
        String matchId,
        @Nullable String mode,
        @JsonAlias("player_ids") List<String> players) {}
