package dev.asobi.spring.http.economy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A verified App Store purchase. Grant it only if it is {@code valid} (not expired) and no {@code duplicate}. */
public record AppleReceipt(
        String transactionId,
        @Nullable String originalTransactionId,
        @Nullable String productId,
        @Nullable String type,
        int quantity,
        @Nullable Instant purchaseDate,
        @Nullable Instant expiresDate,
        boolean valid,
        boolean duplicate) {}
