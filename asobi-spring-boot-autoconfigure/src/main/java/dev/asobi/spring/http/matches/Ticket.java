package dev.asobi.spring.http.matches;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;

/** A place in the matchmaker's queue. */
public record Ticket(String id, String mode, String status, GameData properties, Instant submittedAt) {}
