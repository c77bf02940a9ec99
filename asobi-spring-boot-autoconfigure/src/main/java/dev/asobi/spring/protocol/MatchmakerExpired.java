package dev.asobi.spring.protocol;

/** {@code match.matchmaker_expired}: no match was found in time. */
public record MatchmakerExpired(String ticketId) {}
