package dev.asobi.spring.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code match.vote_start} and {@code world.vote_start}: a vote opened. Each option is an object with an {@code id} and whatever the game adds. */
public record VoteStart(
        String voteId,
        @Nullable String template,
        List<GameData> options,
        @Nullable Long windowMs,
        @Nullable String method) {}
