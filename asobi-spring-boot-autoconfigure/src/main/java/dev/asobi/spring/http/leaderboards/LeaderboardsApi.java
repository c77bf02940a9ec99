package dev.asobi.spring.http.leaderboards;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** Leaderboards. One that is not running reads as empty, whatever is stored for it. */
@HttpExchange("/api/v1/leaderboards/{leaderboardId}")
public interface LeaderboardsApi {

    /** Lists the best 100 entries. */
    default List<LeaderboardEntry> top(String leaderboardId) {
        return top(leaderboardId, null);
    }

    /** Lists the best entries, at most 100. */
    @GetExchange
    @ReplyField("entries")
    List<LeaderboardEntry> top(@PathVariable String leaderboardId, @RequestParam @Nullable Integer limit);

    /** Lists a player's entry with five on either side. */
    default List<LeaderboardEntry> around(String leaderboardId, String playerId) {
        return around(leaderboardId, playerId, null);
    }

    /** Lists a player's entry with up to {@code range}, at most 50, on either side. */
    @GetExchange("/around/{playerId}")
    @ReplyField("entries")
    List<LeaderboardEntry> around(
            @PathVariable String leaderboardId, @PathVariable String playerId, @RequestParam @Nullable Integer range);

    /** Replaces the caller's score, even with a lower one. A stock server refuses with {@code leaderboard.client_submit_disabled}. */
    default LeaderboardEntry submit(String leaderboardId, Number score) {
        return submit(leaderboardId, score, null);
    }

    /** Submits the caller's score with a second one, which Asobi 0.97 echoes but neither stores nor ranks by. */
    @PostExchange
    LeaderboardEntry submit(
            @PathVariable String leaderboardId, @BodyField Number score, @BodyField @Nullable Long subScore);
}
