package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.DataError;
import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Economy;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A player's wallets and inventory, and the store. */
public final class EconomyRoutes {

    private static final long MAX_CONSUMED = 1_000_000;

    private final Database database;

    public EconomyRoutes(Database database) {
        this.database = database;
    }

    public void addTo(Router router) {
        router.player(
                "GET",
                Router.API + "/wallets",
                (request, caller) -> Reply.ok(Json.object("wallets", this.database.economy.balances(caller.id))));
        router.player("GET", Router.API + "/wallets/*/history", this::history);
        router.player(
                "GET",
                Router.API + "/store",
                (request, caller) -> store(request.query().get("currency")));
        router.player("POST", Router.API + "/store/purchase", this::purchase);
        router.player(
                "GET",
                Router.API + "/inventory",
                (request, caller) -> Rows.newest(
                        "items", this.database.items.where("player_id", caller.id), "acquired_at", request));
        router.player("POST", Router.API + "/inventory/consume", this::consume);
    }

    private Reply history(Request request, Account caller) {
        String wallet = this.database
                .economy
                .wallet(caller.id, request.segmentFromEnd(1))
                .path("id")
                .asString();
        return Rows.newest(
                "transactions", this.database.transactions.where("wallet_id", wallet), "inserted_at", request);
    }

    private Reply store(@Nullable String currency) {
        return Rows.list(
                "listings",
                this.database
                        .listings
                        .where("active", "true")
                        .filter((currency != null) ? Table.has("currency", currency) : (listing) -> true));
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
        if (!body.has("item_id") || quantity < 1 || quantity > MAX_CONSUMED) {
            throw ErrorCode.INVALID_QUANTITY.refusal();
        }
        ObjectNode item =
                Rows.owned(this.database.items, body.path("item_id").stringValue(""), caller, ErrorCode.ITEM_NOT_FOUND);
        long left = item.path("quantity").asLong() - quantity;
        if (left < 0) {
            throw ErrorCode.INSUFFICIENT_QUANTITY.refusal();
        }
        this.database.economy.setQuantity(item, left);
        return Reply.ok(Json.success().put("remaining_quantity", left));
    }
}
