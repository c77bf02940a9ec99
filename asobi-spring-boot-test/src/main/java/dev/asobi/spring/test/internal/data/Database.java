package dev.asobi.spring.test.internal.data;

import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.Timers;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The tables, which outlast a restart, and the writes to those that have no rules of their own. */
public final class Database {

    /** The columns that an export leaves out, since they name the player. */
    private static final List<String> OWNER = List.of("player_id", "sender_id");

    public final Table wallets = new Table("player_id", "currency");

    public final Table transactions = new Table(100_000, "id");

    public final Table itemDefinitions = new Table("id");

    public final Table listings = new Table("id");

    public final Table items = new Table("id");

    public final Table saves = new Table("player_id", "slot");

    public final Table storage = new Table("player_id", "collection", "key");

    public final Table scores = new Table("leaderboard_id", "player_id");

    public final Table notifications = new Table(100_000, "id");

    public final Table messages = new Table(10_000, "id");

    public final Economy economy = new Economy(this);

    public final Leaderboards leaderboards = new Leaderboards(this);

    private final Timers timers;

    private final Ids ids;

    private final Predicate<String> isPlayer;

    public Database(Timers timers, Predicate<String> isPlayer) {
        this.timers = timers;
        // Apart from the server's random numbers, so that storing a row changes no seeded game.
        this.ids = new Ids(timers, new SplittableRandom(0));
        this.isPlayer = isPlayer;
    }

    public ObjectNode putSave(String playerId, String slot, JsonNode data) {
        ObjectNode save =
                this.saves.find(playerId, slot).orElseGet(() -> newRow(playerId).put("slot", slot));
        return nextVersion(this.saves, save, "data", data);
    }

    /** Writes a player's value, or the game's own if the owner is {@link Table#ABSENT}. */
    public ObjectNode putStorage(String owner, String collection, String key, JsonNode value) {
        ObjectNode object = this.storage
                .find(owner, collection, key)
                .orElseGet(() -> (owner.equals(Table.ABSENT) ? newRow().put("player_id", owner) : newRow(owner))
                        .put("collection", collection)
                        .put("key", key)
                        .put("read_perm", "owner")
                        .put("write_perm", "owner"));
        return nextVersion(this.storage, object, "value", value);
    }

    private ObjectNode nextVersion(Table table, ObjectNode row, String column, JsonNode value) {
        JsonNode stored = value.isString() ? Json.parse(value.stringValue()) : value;
        if (stored.isMissingNode()) {
            throw new DataError("invalid_json", "Asobi parses a bare string as JSON, so put this one in an object");
        }
        row.set(column, stored.isNull() ? Json.object() : stored);
        return table.insert(
                row.put("version", row.path("version").asLong(0) + 1).put("updated_at", now()));
    }

    public ObjectNode addNotification(String playerId, String type, String subject, JsonNode content) {
        return this.notifications.insert(newRow(playerId)
                .put("type", type)
                .put("subject", subject)
                .put("read", false)
                .put("sent_at", now())
                .set("content", content));
    }

    /** Keeps a chat message, unless the real database would refuse it, as it does one from a sender who is no player. */
    public void addMessage(ObjectNode message) {
        String channel = message.path("channel_id").asString();
        if (this.isPlayer.test(message.path("sender_id").asString()) && Table.fits(channel)) {
            this.messages.insert(newRow().setAll(message)
                    .put("channel_type", "room")
                    .put("sent_at", now())
                    .set("metadata", Json.object()));
        }
    }

    /** Returns a player's rows, under the names that an export gives the tables. */
    public ObjectNode export(String playerId) {
        ObjectNode export = Json.object();
        for (Rows rows : rowsOf(playerId)) {
            ArrayNode list = export.putArray(rows.name());
            rows.table()
                    .all()
                    .filter(rows.condition())
                    .forEach((row) -> list.add(row.deepCopy().without(OWNER)));
        }
        return export;
    }

    public void erase(String playerId) {
        rowsOf(playerId).forEach((rows) -> rows.table().deleteIf(rows.condition()));
    }

    private List<Rows> rowsOf(String playerId) {
        Predicate<ObjectNode> own = Table.has("player_id", playerId);
        List<JsonNode> walletIds =
                this.wallets.all().filter(own).map((row) -> row.path("id")).toList();
        return List.of(
                new Rows("wallets", this.wallets, own),
                new Rows("transactions", this.transactions, (row) -> walletIds.contains(row.path("wallet_id"))),
                new Rows("items", this.items, own),
                new Rows("cloud_saves", this.saves, own),
                new Rows("storage", this.storage, own),
                new Rows("leaderboard_entries", this.scores, own),
                new Rows("notifications", this.notifications, own),
                new Rows("chat_messages", this.messages, Table.has("sender_id", playerId)));
    }

    public void clear() {
        Stream.concat(rowsOf("").stream().map(Rows::table), Stream.of(this.itemDefinitions, this.listings))
                .forEach((table) -> table.deleteIf((row) -> true));
        this.leaderboards.clear();
    }

    public String requirePlayer(String playerId) {
        if (!isPlayer(playerId)) {
            throw new DataError("unknown_player", "No player has the id " + playerId);
        }
        return playerId;
    }

    public boolean isPlayer(String id) {
        return this.isPlayer.test(id);
    }

    ObjectNode newRow() {
        return Json.object().put("id", this.ids.next());
    }

    ObjectNode newRow(String playerId) {
        return newRow().put("player_id", requirePlayer(playerId));
    }

    String now() {
        return Table.time(Instant.ofEpochMilli(this.timers.epochMillis()));
    }

    private record Rows(String name, Table table, Predicate<ObjectNode> condition) {}
}
