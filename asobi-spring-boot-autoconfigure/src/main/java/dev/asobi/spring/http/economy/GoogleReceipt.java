package dev.asobi.spring.http.economy;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A verified Google Play purchase. Grant it only if it is {@code valid} and no {@code duplicate}. */
public record GoogleReceipt(
        String orderId,
        @Nullable String productId,
        @Nullable Instant purchaseTime,
        @Nullable Integer consumptionState,
        boolean acknowledged,
        boolean valid,
        boolean duplicate) {}
