package dev.asobi.spring.http.social;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;

/** A stored notice to one player. */
public record Notification(
        String id, String playerId, String type, String subject, GameData content, boolean read, Instant sentAt) {}
