package dev.asobi.spring.protocol;

/** {@code presence.updated}: the player's status. */
public record Presence(String status) {}
