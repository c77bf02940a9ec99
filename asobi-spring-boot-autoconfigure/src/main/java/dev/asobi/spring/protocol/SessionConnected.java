package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code session.connected}: who the socket belongs to, and the wire that the server granted. */
public record SessionConnected(String playerId, @Nullable String wire) {}
