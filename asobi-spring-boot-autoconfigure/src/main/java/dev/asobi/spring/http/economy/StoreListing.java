package dev.asobi.spring.http.economy;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An item's price in the store. */
public record StoreListing(
        String id,
        String itemDefId,
        String currency,
        long price,
        boolean active,
        @Nullable Instant validFrom,
        @Nullable Instant validUntil,
        GameData metadata) {}
