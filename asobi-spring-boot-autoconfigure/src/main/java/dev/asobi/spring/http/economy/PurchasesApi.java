package dev.asobi.spring.http.economy;

import dev.asobi.spring.http.internal.wire.BodyField;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** Verifies in-app purchases and records them for the caller. */
@HttpExchange("/api/v1/iap")
public interface PurchasesApi {

    /** Verifies a StoreKit 2 signed transaction, or fails with {@code iap.verification_failed}. */
    @PostExchange("/apple")
    AppleReceipt verifyApple(@BodyField String signedTransaction);

    /** Verifies a Google Play purchase, or fails with {@code iap.verification_failed}. */
    @PostExchange("/google")
    GoogleReceipt verifyGoogle(@BodyField String productId, @BodyField String purchaseToken);
}
