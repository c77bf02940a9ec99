package dev.asobi.spring.http.economy;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;

/** A stack that a player owns. {@code id} names the stack, and {@code itemDefId} the kind of item. */
public record InventoryItem(
        String id,
        String itemDefId,
        String playerId,
        int quantity,
        GameData metadata,
        Instant acquiredAt,
        Instant updatedAt) {}
