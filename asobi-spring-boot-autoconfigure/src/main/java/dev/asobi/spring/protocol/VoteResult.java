package dev.asobi.spring.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code match.vote_result} and {@code world.vote_result}: a vote closed, with no winner if nobody voted or no majority was reached. */
public record VoteResult(
        String voteId,
        @Nullable String winner,
        Map<String, Double> counts,
        Map<String, Double> distribution,
        @Nullable Integer totalVotes,
        @Nullable Double turnout) {}
