package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code match.vote_vetoed} and {@code world.vote_vetoed}: a player ended the vote. */
public record VoteVetoed(String voteId, @Nullable String vetoedBy) {}
