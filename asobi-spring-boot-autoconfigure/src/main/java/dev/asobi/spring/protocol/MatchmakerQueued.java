package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code matchmaker.queued}: the player's ticket. */
public record MatchmakerQueued(
        String ticketId, @Nullable String status, @Nullable Integer playersNeeded, boolean alreadyQueued) {}
