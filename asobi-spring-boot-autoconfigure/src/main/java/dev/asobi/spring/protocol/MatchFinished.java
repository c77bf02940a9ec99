package dev.asobi.spring.protocol;

/** {@code match.finished}: the match ended, with the script's result. */
public record MatchFinished(String matchId, GameData result) {}
