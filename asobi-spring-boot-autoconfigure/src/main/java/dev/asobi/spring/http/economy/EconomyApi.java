package dev.asobi.spring.http.economy;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** The caller's wallets, and the store. */
@HttpExchange("/api/v1")
public interface EconomyApi {

    /** Lists the caller's wallets. */
    @GetExchange("/wallets")
    @ReplyField("wallets")
    List<Wallet> wallets();

    /** Lists a wallet's latest transactions. Reading creates the wallet if there is none. */
    default List<WalletTransaction> history(String currency) {
        return history(currency, null);
    }

    /** Lists a wallet's latest transactions, up to a limit. */
    @GetExchange("/wallets/{currency}/history")
    @ReplyField("transactions")
    List<WalletTransaction> history(@PathVariable String currency, @RequestParam @Nullable Integer limit);

    /** Lists what is on sale. */
    default List<StoreListing> store() {
        return store(null);
    }

    /** Lists what is on sale, for one currency unless that is {@code null}. */
    @GetExchange("/store")
    @ReplyField("listings")
    List<StoreListing> store(@RequestParam @Nullable String currency);

    /** Buys one of a listing's item, or fails with a code such as {@code economy.insufficient_funds}. */
    @PostExchange("/store/purchase")
    @ReplyField("item")
    InventoryItem purchase(@BodyField String listingId);
}
