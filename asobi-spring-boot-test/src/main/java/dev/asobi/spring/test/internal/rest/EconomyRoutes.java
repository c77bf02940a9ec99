package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.DataError;
import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Economy;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A player's wallets and inventory, and the store. */
public record EconomyRoutes(Database database) {

    private static final long MAX_CONSUMED = 1_000_000;

    public void addTo(Router router) {
        router.player(
                "GET",
                "/wallets",
                (request, caller) -> Reply.ok(Json.object("wallets", this.database.economy.balances(caller.id))));
        router.player("GET", "/wallets/*/history", this::history);
        router.player("GET", "/store", this::store);
        router.player("POST", "/store/purchase", this::purchase);
        router.player(
                "GET",
                "/inventory",
                (request, caller) -> Rows.newest(
                        "items", this.database.items.where("player_id", caller.id), "acquired_at", request));
        router.player("POST", "/inventory/consume", this::consume);
    }

    private Reply history(Request request, Account caller) {
        ObjectNode wallet = this.database.economy.wallet(caller.id, request.segmentFromEnd(1));
        Stream<ObjectNode> rows =
                this.database.transactions.where("wallet_id", wallet.path("id").asString());
        return Rows.newest("transactions", rows, "inserted_at", request);
    }

    private Reply store(Request request, Account caller) {
        String currency = request.query().get("currency");
        Stream<ObjectNode> active = this.database.listings.where("active", "true");
        return Rows.list("listings", (currency != null) ? active.filter(Table.has("currency", currency)) : active);
    }

    private Reply purchase(Request request, Account caller) {
        String listing = Json.text(request.json(), "listing_id");
        if (listing == null) {
            return Reply.crash();
        }
        try {
            return Reply.ok(Json.success().set("item", this.database.economy.purchase(caller.id, listing)));
        } catch (DataError ex) {
            throw switch (ex.reason()) {
                case Economy.INSUFFICIENT_FUNDS -> ErrorCode.INSUFFICIENT_FUNDS.refusal();
                case Economy.LISTING_INACTIVE -> ErrorCode.LISTING_INACTIVE.refusal();
                default -> ErrorCode.PURCHASE_FAILED.refusal();
            };
        }
    }

    private Reply consume(Request request, Account caller) {
        JsonNode body = request.json();
        long quantity = body.path("quantity").isLong() ? body.path("quantity").asLong() : 0;
        ErrorCode.INVALID_QUANTITY.throwIf(!body.has("item_id") || quantity < 1 || quantity > MAX_CONSUMED);
        ObjectNode item =
                Rows.owned(this.database.items, body.path("item_id").stringValue(""), caller, ErrorCode.ITEM_NOT_FOUND);
        long left = item.path("quantity").asLong() - quantity;
        ErrorCode.INSUFFICIENT_QUANTITY.throwIf(left < 0);
        this.database.economy.setQuantity(item, left);
        return Reply.ok(Json.success().put("remaining_quantity", left));
    }
}
