package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.Ballot;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A match's open votes: their windows, and their frames. */
final class Votes {

    /** What each vote lost in a row adds to a player's weight. */
    private static final double FRUSTRATION_BONUS = 0.5;

    private static final long ADAPTIVE_MILLIS = 3000;

    private final Map<JsonNode, Vote> open = new HashMap<>();

    private final Map<String, Integer> losses = new HashMap<>();

    private final GameHost host;

    private final Match match;

    Votes(GameHost host, Match match) {
        this.host = host;
        this.match = match;
    }

    void start(JsonNode config, List<String> players) {
        Map<String, Double> weights = new LinkedHashMap<>();
        players.forEach(
                (playerId) -> weights.put(playerId, 1 + FRUSTRATION_BONUS * this.losses.getOrDefault(playerId, 0)));
        Vote vote = new Vote(config, new Ballot(config, weights, this.host.random));
        this.open.put(vote.id, vote);
        vote.closeIn(vote.window);
        ObjectNode start = vote.payload()
                .put("method", vote.ballot.method())
                .put("window_ms", vote.window)
                .set("options", config.path("options"));
        this.match.post("vote_start", start);
    }

    /** No choice means a veto, for which a Lua game can give out no tokens. */
    void cast(String playerId, JsonNode voteId, @Nullable JsonNode choice) {
        ErrorCode.require(choice == null || choice.isString() || choice.isArray(), "invalid_option");
        Vote vote = this.open.get(voteId);
        if (vote == null || choice == null) {
            throw ErrorCode.failed((vote == null) ? "vote_not_found" : "no_veto_tokens");
        }
        String refusal = vote.ballot.cast(playerId, choice);
        if (refusal != null) {
            throw refusal.equals("rate_limited") ? ErrorCode.RATE_LIMITED.refusal() : ErrorCode.failed(refusal);
        }
        vote.afterCast();
    }

    private final class Vote {

        private final JsonNode config;

        private final Ballot ballot;

        private final JsonNode id;

        private final long window;

        private final long openedAt = Votes.this.host.timers.now();

        private Timers.Timer timer = Timers.Timer.NONE;

        Vote(JsonNode config, Ballot ballot) {
            this.config = config;
            this.ballot = ballot;
            this.id = config.has("vote_id") ? config.path("vote_id") : Json.tree(Votes.this.host.ids.next());
            this.window = config.path("window_ms").asLong(15_000);
        }

        void afterCast() {
            long elapsed = Votes.this.host.timers.now() - this.openedAt;
            long remaining = Math.max(0, this.window - elapsed);
            if (this.config.path("visibility").asString("live").equals("live") && !this.ballot.hasStrayList()) {
                Votes.this.match.post(
                        "vote_tally",
                        counted().put("time_remaining_ms", remaining).set("tallies", this.ballot.tallies()));
            }
            String type = this.config.path("window_type").asString("fixed");
            boolean mayClose = type.equals("ready_up")
                    || (type.equals("hybrid")
                            && elapsed >= this.config.path("min_window_ms").asLong(5000));
            if (mayClose && this.ballot.hasEveryVote()) {
                closeIn(0);
            } else if (type.equals("adaptive") && this.ballot.hasSupermajority()) {
                closeIn(Math.min(remaining, ADAPTIVE_MILLIS));
            }
        }

        void closeIn(long millis) {
            this.timer.cancel();
            this.timer = Votes.this.host.timers.after(Math.max(0, millis), this::close);
        }

        ObjectNode payload() {
            return Json.object().set("vote_id", this.id);
        }

        private ObjectNode counted() {
            return payload().put("total_votes", this.ballot.size());
        }

        private void close() {
            Votes.this.open.remove(this.id);
            ObjectNode result = this.ballot.result();
            JsonNode winner = result.path("winner");
            if (!this.ballot.hasStrayList() || this.ballot.method().equals("approval")) {
                ObjectNode outcome =
                        counted().put("turnout", this.ballot.turnout()).set("winner", winner);
                outcome.set("counts", result.path("counts"));
                outcome.set("distribution", result.has("distribution") ? result.path("distribution") : Json.object());
                Votes.this.match.post("vote_result", outcome);
            }
            if (!winner.asString().equals(Ballot.NO_WINNER)) {
                result.path("votes_cast")
                        .forEachEntry((playerId, choice) -> Votes.this.losses.put(
                                playerId, choice.equals(winner) ? 0 : Votes.this.losses.getOrDefault(playerId, 0) + 1));
            }
            Votes.this.match.resolved(
                    this.config.has("template") ? this.config.path("template") : Json.tree("default"), result);
        }
    }
}
