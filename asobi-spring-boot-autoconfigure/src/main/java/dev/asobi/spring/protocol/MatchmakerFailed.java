package dev.asobi.spring.protocol;

/** {@code match.matchmaker_failed}: players were found, but the match could not start. */
public record MatchmakerFailed(String reason) {}
