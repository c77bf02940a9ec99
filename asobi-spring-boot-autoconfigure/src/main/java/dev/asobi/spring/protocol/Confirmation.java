package dev.asobi.spring.protocol;

/** {@code world.left}, {@code match.left}, {@code matchmaker.removed}, {@code vote.cast_ok} and {@code vote.veto_ok}. */
public record Confirmation(boolean success) {}
