package dev.asobi.spring.http.economy;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A change to a wallet. Spending has a negative {@code amount}. */
public record WalletTransaction(
        String id,
        String walletId,
        long amount,
        long balanceAfter,
        String reason,
        @Nullable String referenceType,
        @Nullable String referenceId,
        GameData metadata,
        Instant insertedAt) {}
