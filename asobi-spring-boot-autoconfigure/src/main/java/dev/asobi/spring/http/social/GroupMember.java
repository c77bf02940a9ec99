package dev.asobi.spring.http.social;

import java.time.Instant;

/** A player's place in a group, as {@code owner}, {@code admin}, {@code moderator} or {@code member}. */
public record GroupMember(String id, String groupId, String playerId, String role, Instant joinedAt) {}
