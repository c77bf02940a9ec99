package dev.asobi.spring.test.internal.data;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Ranks the scores. As on the real server, players and scripts see a board only while it runs, which a new score starts. */
public final class Leaderboards {

    private static final int MAX_RUNNING = 1000;

    /** Ties go by the player's id. */
    private static final Comparator<ObjectNode> BEST_FIRST =
            Table.by("score").reversed().thenComparing(Table.by("player_id"));

    private final Set<String> running = new HashSet<>();

    private final Set<String> openToClients = new HashSet<>();

    private final Database database;

    private final Table scores;

    Leaderboards(Database database) {
        this.scores = database.scores;
        this.database = database;
    }

    /** Replaces a score, even with a lower one, and returns whether there was room for the board. Any id can have one. */
    public boolean submit(String board, String playerId, JsonNode score) {
        if (!this.running.contains(board) && this.running.size() >= MAX_RUNNING) {
            return false;
        }
        this.scores
                .find(board, playerId)
                .orElseGet(() -> this.scores.insert(this.database
                        .newRow()
                        .put("leaderboard_id", board)
                        .put("player_id", playerId)
                        .put("sub_score", 0L)
                        .set("metadata", Json.object())))
                .put("updated_at", this.database.now())
                .set("score", score);
        this.running.add(board);
        return true;
    }

    /** Returns a copy of each entry, with its rank, whether or not the board runs. */
    public List<ObjectNode> ranked(String board) {
        return ranked(this.scores.where("leaderboard_id", board));
    }

    /** Like {@link #ranked(String)}, for the entries that the real server stores: those of players. */
    public List<ObjectNode> stored(String board) {
        return ranked(this.scores
                .where("leaderboard_id", board)
                .filter((row) -> this.database.isPlayer(row.path("player_id").asString())));
    }

    private static List<ObjectNode> ranked(Stream<ObjectNode> rows) {
        List<ObjectNode> entries = new ArrayList<>();
        rows.sorted(BEST_FIRST)
                .forEachOrdered((row) -> entries.add(
                        row.deepCopy().put("rank", entries.size() + 1L).without("metadata")));
        return entries;
    }

    /** Returns the best entries, or all for a negative count. */
    public List<ObjectNode> top(String board, long count) {
        return this.running.contains(board)
                ? ranked(board).stream()
                        .limit((count < 0) ? Long.MAX_VALUE : count)
                        .toList()
                : List.of();
    }

    /** Returns a player's entry with as many on each side, or all for a negative range; none if it has no score. */
    public List<ObjectNode> around(String board, String playerId, long range) {
        List<ObjectNode> entries = top(board, -1);
        int own = entries.stream()
                .map((entry) -> entry.path("player_id").asString())
                .toList()
                .indexOf(playerId);
        int reach = (int) ((range < 0) ? entries.size() : Math.min(range, entries.size()));
        return (own < 0)
                ? List.of()
                : entries.subList(Math.max(0, own - reach), Math.min(entries.size(), own + reach + 1));
    }

    /** Returns the operator's row for each board. */
    public Stream<ObjectNode> summaries() {
        return Stream.concat(
                        this.running.stream(),
                        this.scores
                                .all()
                                .map((row) -> row.path("leaderboard_id").asString()))
                .distinct()
                .map((board) -> {
                    List<ObjectNode> entries = stored(board);
                    return Json.object("board_id", board)
                            .put("entries", entries.size())
                            .put("live", this.running.contains(board))
                            .set("top_score", highest(entries, "score"))
                            .set("updated_at", highest(entries, "updated_at"));
                });
    }

    private static JsonNode highest(List<ObjectNode> entries, String column) {
        return entries.stream()
                .max(Table.by(column))
                .map((row) -> row.path(column))
                .orElse(NullNode.getInstance());
    }

    public void openToClients(String board) {
        this.openToClients.add(board);
    }

    public boolean isOpenToClients(String board) {
        return this.openToClients.contains(board);
    }

    /** Stops every board, and keeps the scores of players. */
    public void stop() {
        this.running.clear();
        this.scores.deleteIf(
                (row) -> !this.database.isPlayer(row.path("player_id").asString()));
    }

    void clear() {
        this.running.clear();
        this.openToClients.clear();
    }
}
