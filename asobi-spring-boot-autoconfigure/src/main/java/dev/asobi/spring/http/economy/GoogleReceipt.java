package dev.asobi.spring.http.economy;

import dev.asobi.spring.http.internal.wire.MillisText;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A verified Google Play purchase. Grant it only if it is {@code valid} and no {@code duplicate}. */
public record GoogleReceipt(
        String orderId,
        @Nullable String productId,
        @JsonDeserialize(using = MillisText.class) @Nullable Instant purchaseTime,
        @Nullable Integer consumptionState,
        boolean acknowledged,
        boolean valid,
        boolean duplicate) {}
