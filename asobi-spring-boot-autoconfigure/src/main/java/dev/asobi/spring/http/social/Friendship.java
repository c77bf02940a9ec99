package dev.asobi.spring.http.social;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;

/** A request from {@code playerId} to {@code friendId}, and what became of it. */
public record Friendship(
        String id, String playerId, String friendId, Status status, Instant insertedAt, Instant updatedAt) {

    /** The recipient's answer. */
    public enum Status {
        /** None yet. */
        @JsonProperty("pending")
        PENDING,
        /** The two are friends. */
        @JsonProperty("accepted")
        ACCEPTED,
        /** Blocked. Asobi 0.97 then refuses the direct messages of the player who blocked, not the other's. */
        @JsonProperty("blocked")
        BLOCKED
    }
}
