package dev.asobi.spring.test.internal.data;

import dev.asobi.spring.test.internal.net.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Wallets, the store and inventories. */
public record Economy(Database database) {

    public static final String INSUFFICIENT_FUNDS = "insufficient_funds";

    public static final String LISTING_INACTIVE = "listing_inactive";

    /** The reason of a grant that names none. */
    public static final String GRANT = "admin_grant";

    /** The reason of a debit that names none. */
    public static final String PURCHASE = "purchase";

    /** Returns a wallet, which even a read creates. */
    public ObjectNode wallet(String playerId, String currency) {
        Table wallets = this.database.wallets;
        return wallets.find(playerId, currency)
                .orElseGet(() -> wallets.insert(dated(
                        this.database.newRow(playerId).put("currency", currency).put("balance", 0L))));
    }

    public List<ObjectNode> balances(String playerId) {
        return this.database
                .wallets
                .where("player_id", playerId)
                .sorted(Table.by("currency"))
                .map((wallet) -> wallet.deepCopy().retain("currency", "balance"))
                .toList();
    }

    /** Adds an amount, or takes it if it is negative, and returns the transaction. */
    public ObjectNode transact(String playerId, String currency, long amount, String reason) {
        ObjectNode wallet = wallet(playerId, currency);
        long before = wallet.path("balance").asLong();
        if (amount < -before) {
            throw new DataError(INSUFFICIENT_FUNDS, "The player has only " + before + " " + currency);
        }
        if (amount > Integer.MAX_VALUE - before) {
            throw new DataError("overflow", "A balance is a 32-bit integer, which cannot take " + amount + " more");
        }
        ObjectNode transaction = this.database.transactions.insert(this.database
                .newRow()
                .put("amount", amount)
                .put("balance_after", before + amount)
                .put("reason", reason)
                .put("reference_type", Table.ABSENT)
                .put("reference_id", Table.ABSENT)
                .put("inserted_at", this.database.now())
                .set("wallet_id", wallet.path("id"))
                .set("metadata", Json.object()));
        wallet.put("balance", before + amount).put("updated_at", this.database.now());
        return transaction;
    }

    /** Returns the new row of the inventory: purchases never stack. */
    public ObjectNode purchase(String playerId, String listingId) {
        ObjectNode listing = this.database
                .listings
                .find(Table.uuid(listingId))
                .orElseThrow(() -> new DataError("not_found", "No listing has the id " + listingId));
        if (!listing.path("active").asBoolean()) {
            throw new DataError(LISTING_INACTIVE, "The listing is not active");
        }
        long price = listing.path("price").asLong();
        transact(playerId, listing.path("currency").asString(), -price, PURCHASE)
                .put("reference_type", "store_listing")
                .put("reference_id", listingId);
        return give(playerId, listing.path("item_def_id").asString(), 1);
    }

    public ObjectNode give(String playerId, String definitionId, long quantity) {
        return this.database.items.insert(this.database
                .newRow(playerId)
                .put("item_def_id", definitionId)
                .put("quantity", quantity)
                .put("acquired_at", this.database.now())
                .put("updated_at", this.database.now())
                .set("metadata", Json.object()));
    }

    /** Leaves this many of an inventory's row, which is deleted at none. */
    public void setQuantity(ObjectNode item, long quantity) {
        item.put("quantity", quantity).put("updated_at", this.database.now());
        if (quantity == 0) {
            this.database.items.delete(item);
        }
    }

    /** Returns the id of the item with this slug, which is defined if it is new. */
    public String define(String slug) {
        Table definitions = this.database.itemDefinitions;
        return definitions
                .where("slug", slug)
                .findFirst()
                .orElseGet(() -> definitions.insert(dated(this.database.newRow())
                        .put("slug", slug)
                        .put("name", slug)
                        .put("category", "item")
                        .put("rarity", "common")
                        .put("stackable", true)
                        .set("metadata", Json.object())))
                .path("id")
                .asString();
    }

    /** Offers an item in a currency, or changes its price there, and returns the listing. */
    public ObjectNode list(String definitionId, String currency, long price) {
        return this.database
                .listings
                .where("item_def_id", definitionId)
                .filter(Table.has("currency", currency))
                .findFirst()
                .orElseGet(() -> this.database.listings.insert(this.database
                        .newRow()
                        .put("item_def_id", definitionId)
                        .put("currency", currency)
                        .put("valid_from", Table.ABSENT)
                        .put("valid_until", Table.ABSENT)
                        .set("metadata", Json.object())))
                .put("active", true)
                .put("price", price);
    }

    private ObjectNode dated(ObjectNode row) {
        return row.put("inserted_at", this.database.now()).put("updated_at", this.database.now());
    }
}
