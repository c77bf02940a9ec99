package dev.asobi.spring.protocol;

import java.time.Instant;

/** {@code session.heartbeat}: the server's clock. */
public record Heartbeat(Instant ts) {}
