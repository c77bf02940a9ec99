package dev.asobi.spring.protocol;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code match.vote_tally} and {@code world.vote_tally}: the standing of an open vote, by option id. Weighted votes make fractions. */
public record VoteTally(
        String voteId,
        @JsonAlias("tally") Map<String, Double> tallies,
        @Nullable Long timeRemainingMs,
        @Nullable Integer totalVotes) {}
