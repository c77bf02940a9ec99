package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.data.DataError;
import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Economy;
import dev.asobi.spring.test.internal.data.Leaderboards;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.Sessions;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code game.economy}, {@code game.leaderboard}, {@code game.storage} and {@code game.notify}. */
record DataApi(Database database, Sessions sessions) {

    private static final Logger logger = System.getLogger(DataApi.class.getName());

    /** The economy's errors that reach a script as a result. Any other ends the callback, even under pcall. */
    private static final Set<String> ECONOMY_RESULTS =
            Set.of(Economy.INSUFFICIENT_FUNDS, Economy.LISTING_INACTIVE, "not_found", "badarg");

    void addTo(GameApi api) {
        Leaderboards boards = this.database.leaderboards;
        add(api, "economy.grant", "ssns?", (call) -> transact(call, 1, Economy.GRANT));
        add(api, "economy.debit", "ssns?", (call) -> transact(call, -1, Economy.PURCHASE));
        add(api, "economy.balance", "s", (call) -> ok(this.database.economy.balances(Table.uuid(call.text(0)))));
        add(api, "economy.purchase", "ss", this::purchase);
        add(api, "leaderboard.submit", "ssn", this::submit);
        add(api, "leaderboard.top", "sn", (call) -> entries(boards.top(call.text(0), whole(call, 1))));
        add(api, "leaderboard.around", "ssn", (call) -> entries(around(call, whole(call, 2))));
        add(
                api,
                "leaderboard.rank",
                "ss",
                (call) -> found(around(call, 0).stream().findFirst(), "rank"));
        add(api, "storage.get", "ss", (call) -> get(Table.ABSENT, call));
        add(api, "storage.set", "ss.", (call) -> set(Table.ABSENT, call));
        add(api, "storage.player_get", "sss", (call) -> get(Table.uuid(call.text(0)), call.from(1)));
        add(api, "storage.player_set", "sss.", (call) -> set(Table.uuid(call.text(0)), call.from(1)));
        add(api, "notify", "sss.?", this::notifyOne);
        add(api, "notify_many", "tss.?", this::notifyMany);
    }

    /** Adds a function, and gives the script its {@link DataError} as the real server does. */
    private static void add(GameApi api, String name, String signature, Function<GameApi.Call, JsonNode> function) {
        boolean economy = name.startsWith("economy.");
        api.add(name, signature, (call) -> {
            try {
                return function.apply(call);
            } catch (DataError ex) {
                if (economy && !ECONOMY_RESULTS.contains(ex.reason())) {
                    throw failure(call, String.valueOf(ex.getMessage()));
                }
                // The real server's text for any other refused write is a dump of Erlang terms, so here it is the
                // message.
                boolean named = economy || ex.reason().equals("badarg");
                return GameApi.error(named ? ex.reason() : String.valueOf(ex.getMessage()));
            }
        });
    }

    private JsonNode transact(GameApi.Call call, int sign, String defaultReason) {
        long amount = whole(call, 2);
        if (amount <= 0) {
            throw failure(call, "the amount must be at least 1, but is " + call.get(2));
        }
        ObjectNode transaction = this.database.economy.transact(
                call.text(0), call.text(1), sign * amount, call.get(3).stringValue(defaultReason));
        return ok(Json.object("player_id", call.text(0))
                .put("currency", call.text(1))
                .set("balance", transaction.path("balance_after")));
    }

    private JsonNode purchase(GameApi.Call call) {
        this.database.economy.purchase(call.text(0), call.text(1));
        throw failure(
                call,
                "Asobi makes the purchase, and then cannot give Lua the item's date. Buy over HTTP, or call game.economy.debit");
    }

    private JsonNode submit(GameApi.Call call) {
        return Json.tree(this.database.leaderboards.submit(call.text(0), call.text(1), Json.tree(whole(call, 2))));
    }

    private List<ObjectNode> around(GameApi.Call call, long range) {
        return this.database.leaderboards.around(call.text(0), call.text(1), range);
    }

    private JsonNode get(String owner, GameApi.Call call) {
        return found(this.database.storage.find(owner, call.text(0), call.text(1)), "value");
    }

    private JsonNode set(String owner, GameApi.Call call) {
        if (call.get(2).isNull()) {
            return GameApi.error("Asobi cannot store nil, and a script cannot delete a value");
        }
        return ok(this.database
                .putStorage(owner, call.text(0), call.text(1), GameHost.asMessage(call.get(2)))
                .deepCopy()
                .without(List.of("id", "updated_at")));
    }

    private JsonNode notifyOne(GameApi.Call call) {
        send(call.text(0), call);
        throw failure(
                call,
                "Asobi stores the notification, and then cannot give Lua its date. Call game.notify_many for"
                        + " players who are offline, and game.send for the others");
    }

    private JsonNode notifyMany(GameApi.Call call) {
        if (!call.get(0).isArray()) {
            return GameApi.error("game.notify_many takes a list of players' ids");
        }
        List<String> sent = new ArrayList<>();
        for (JsonNode id : call.get(0)) {
            try {
                send(id.stringValue(""), call);
                sent.add(id.stringValue());
            } catch (DataError ex) {
                logger.log(Level.DEBUG, "game.notify_many leaves out " + id, ex);
            }
        }
        return ok(sent);
    }

    private void send(String playerId, GameApi.Call call) {
        this.database.addNotification(
                playerId, call.text(1), call.text(2), call.get(3).isObject() ? call.get(3) : Json.object());
        for (Session session : this.sessions.of(playerId)) {
            logger.log(
                    Level.WARNING,
                    "Asobi cannot write the date of a notification, and closes the socket of {0}",
                    playerId);
            session.link.close(1000, "");
        }
    }

    private static LuaError failure(GameApi.Call call, String cause) {
        return LuaError.fatal("game." + call.name() + " failed: " + cause);
    }

    private static long whole(GameApi.Call call, int index) {
        JsonNode number = call.get(index);
        return (number.isIntegralNumber() && number.canConvertToLong())
                ? number.longValue()
                : (long) number.numberValue().doubleValue();
    }

    private static JsonNode entries(List<ObjectNode> entries) {
        return ok(entries.stream()
                .map((entry) -> entry.retain("player_id", "score", "rank"))
                .toList());
    }

    private static JsonNode found(Optional<ObjectNode> row, String column) {
        return row.map((found) -> ok(found.path(column))).orElseGet(() -> GameApi.error("not_found"));
    }

    private static JsonNode ok(Object value) {
        return Json.object("ok", value);
    }
}
