package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Economy;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.WorldRules;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.ServerLoop;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Seeds and reads the data that a game's scripts and the HTTP routes share. It is in memory, and outlasts
 * {@link EmbeddedAsobiServer#restart()} and {@link EmbeddedAsobiServer#reset()}. The server keeps the latest 100,000
 * transactions, 100,000 notifications and 10,000 chat messages, and all of the rest.
 *
 * <pre>{@code
 * server.data().grant(player.id(), "gold", 100);
 * String sword = server.data().listing("sword", "gold", 30);
 * }</pre>
 *
 * <p>Jackson writes each value, with snake_case property names. Asobi parses a bare string as JSON, so put text in an
 * object. A slot, collection or key is taken as it stands in a request's path, which Asobi does not decode. A method throws
 * {@link IllegalArgumentException} if no player has the id, or Asobi could not store what it is given.
 */
public final class ServerData {

    private final ServerLoop loop;

    private final Database database;

    private final Game game;

    private final Worlds worlds;

    private final Chat chat;

    ServerData(ServerLoop loop, Database database, Game game, Worlds worlds, Chat chat) {
        this.loop = loop;
        this.database = database;
        this.game = game;
        this.worlds = worlds;
        this.chat = chat;
    }

    /** Adds to a player's wallet, with a transaction whose reason is {@code admin_grant}. */
    public void grant(String playerId, String currency, long amount) {
        Arguments.require(amount > 0, "amount must be positive, but is " + amount);
        this.loop.run(() -> this.database.economy.transact(playerId, currency, amount, Economy.GRANT));
    }

    /** Returns what a player has of a currency, which is 0 without a wallet. */
    public long balance(String playerId, String currency) {
        return this.loop.call(() -> this.database
                .wallets
                .find(this.database.requirePlayer(playerId), currency)
                .map((wallet) -> wallet.path("balance").asLong())
                .orElse(0L));
    }

    /**
     * Offers an item in the store, or changes its price in that currency. An item that is new gets its slug as its name,
     * and the category {@code item}.
     *
     * @return the listing's id, which a purchase takes
     */
    public String listing(String slug, String currency, int price) {
        Arguments.require(price >= 0, "price must not be negative, but is " + price);
        Economy economy = this.database.economy;
        return this.loop.call(() -> idOf(economy.list(economy.define(slug), currency, price)));
    }

    /**
     * Puts an item into a player's inventory.
     *
     * @return the id of the inventory's row, which consuming it takes
     */
    public String give(String playerId, String slug, int quantity) {
        Arguments.require(quantity > 0, "quantity must be positive, but is " + quantity);
        Economy economy = this.database.economy;
        return this.loop.call(
                () -> idOf(economy.give(this.database.requirePlayer(playerId), economy.define(slug), quantity)));
    }

    /** Returns how many a player has of each item, by slug. */
    public Map<String, Integer> inventory(String playerId) {
        return this.loop.call(() -> this.database
                .items
                .where("player_id", this.database.requirePlayer(playerId))
                .collect(Collectors.toMap(
                        this::slugOf, (item) -> item.path("quantity").asInt(), Integer::sum, TreeMap::new)));
    }

    /** Writes the next version of a player's save. */
    public void putSave(String playerId, String slot, Object data) {
        JsonNode json = Json.tree(data);
        this.loop.run(() -> this.database.putSave(playerId, slot, json));
    }

    /** Returns the data of a player's save. */
    public Optional<JsonNode> save(String playerId, String slot) {
        return read("data", () -> this.database.saves.find(this.database.requirePlayer(playerId), slot));
    }

    /** Writes a value of the game's own, as {@code game.storage.set} does. No route shows it. */
    public void putStorage(String collection, String key, Object value) {
        JsonNode json = Json.tree(value);
        this.loop.run(() -> this.database.putStorage(Table.ABSENT, collection, key, json));
    }

    /** Writes a player's value, as {@code game.storage.player_set} does. */
    public void putStorage(String playerId, String collection, String key, Object value) {
        JsonNode json = Json.tree(value);
        this.loop.run(() -> this.database.putStorage(this.database.requirePlayer(playerId), collection, key, json));
    }

    /** Returns a value of the game's own. */
    public Optional<JsonNode> storage(String collection, String key) {
        return read("value", () -> this.database.storage.find(Table.ABSENT, collection, key));
    }

    /** Returns a value that a player owns, whether a script or a request wrote it. */
    public Optional<JsonNode> storage(String playerId, String collection, String key) {
        return read("value", () -> this.database.storage.find(this.database.requirePlayer(playerId), collection, key));
    }

    /** Replaces a player's score, as {@code game.leaderboard.submit} does. */
    public void submitScore(String leaderboardId, String playerId, long score) {
        this.loop.run(() -> Arguments.require(
                this.database.leaderboards.submit(
                        leaderboardId, this.database.requirePlayer(playerId), Json.tree(score)),
                "Asobi runs at most 1,000 leaderboards"));
    }

    /**
     * Returns the whole part of each player's score, by id, best first. After a restart the scores are still here and in
     * the ops routes, but Asobi shows players and scripts an empty board until it gets a new score.
     */
    public Map<String, Long> leaderboard(String leaderboardId) {
        Map<String, Long> scores = new LinkedHashMap<>();
        this.loop
                .call(() -> this.database.leaderboards.ranked(leaderboardId))
                .forEach((entry) -> scores.put(
                        entry.path("player_id").asString(),
                        entry.path("score").numberValue().longValue()));
        return scores;
    }

    /** Lets players submit their own scores to a leaderboard, as Asobi's setting {@code leaderboard_client_submit} does. */
    public void allowClientScores(String leaderboardId) {
        this.loop.run(() -> this.database.leaderboards.openToClients(leaderboardId));
    }

    /**
     * Stores an unread notification, and sends no frame.
     *
     * @return its id
     */
    public String notification(String playerId, String type, String subject, Map<String, ?> content) {
        JsonNode json = Json.tree(content);
        return this.loop.call(() -> idOf(this.database.addNotification(playerId, type, subject, json)));
    }

    /**
     * Supplies the 64 by 64 tiles of one zone, by column and row, to the worlds of a mode. They stand in for whichever module the
     * script's {@code terrain_provider} names, though a real server takes only those in its {@code terrain_providers}.
     *
     * <p>A player gets {@code world.terrain} after the zone's keyframe, each time the zone comes into view, and gets none for a
     * zone without tiles. A world keeps a zone's tiles as it first sent them. As on Asobi 0.97, a script cannot read them:
     * {@code game.terrain} returns an error.
     */
    public void terrain(String mode, int zoneX, int zoneY, BiFunction<Integer, Integer, TerrainTile> tiles) {
        terrain(mode, zoneX, zoneY, TerrainTile.encode(tiles));
    }

    /** Supplies a zone's terrain in a provider's own format. The bytes are sent as they are. */
    public void terrain(String mode, int zoneX, int zoneY, byte[] chunk) {
        this.loop.run(() -> {
            Coords zone = zone(mode, zoneX, zoneY);
            this.worlds.terrain.computeIfAbsent(mode, (key) -> new HashMap<>()).put(zone, chunk.clone());
        });
    }

    /** Returns the bytes of a zone's terrain. */
    public Optional<byte[]> terrain(String mode, int zoneX, int zoneY) {
        return this.loop.call(() -> Optional.ofNullable(this.worlds.chunk(mode, zone(mode, zoneX, zoneY)))
                .map(byte[]::clone));
    }

    /** Deletes all of it, the store and chat history included. Accounts stay. */
    public void clear() {
        this.loop.run(() -> {
            this.database.clear();
            this.worlds.terrain.clear();
            this.chat.forgetMessages();
        });
    }

    private Optional<JsonNode> read(String column, Supplier<Optional<ObjectNode>> row) {
        return this.loop.call(() -> row.get().map((found) -> found.path(column).deepCopy()));
    }

    private Coords zone(String mode, int x, int y) {
        int size = Optional.ofNullable(this.game.mode(mode))
                .map(Mode::world)
                .map(WorldRules::grid)
                .orElseThrow(() -> new IllegalArgumentException("The game has no world of the mode " + mode))
                .size();
        Arguments.require(
                Math.min(x, y) >= 0 && Math.max(x, y) < size,
                "The zones of %s are from 0 to %d each way, unlike %d, %d".formatted(mode, size - 1, x, y));
        return new Coords(x, y);
    }

    private String slugOf(ObjectNode item) {
        return this.database
                .itemDefinitions
                .find(item.path("item_def_id").asString())
                .orElseThrow()
                .path("slug")
                .asString();
    }

    private static String idOf(ObjectNode row) {
        return row.path("id").asString();
    }
}
