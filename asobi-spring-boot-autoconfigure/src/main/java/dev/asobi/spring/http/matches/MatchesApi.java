package dev.asobi.spring.http.matches;

import dev.asobi.spring.http.internal.wire.ReplyField;
import dev.asobi.spring.protocol.MatchInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

/** Running matches, and the records of finished ones. */
@HttpExchange("/api/v1/matches")
public interface MatchesApi {

    /** Lists the running matches. */
    default List<MatchInfo> live() {
        return live(null, null, null);
    }

    /** Lists the running matches; a {@code null} filter lets all through. */
    @GetExchange("/live")
    @ReplyField("matches")
    List<MatchInfo> live(
            @RequestParam @Nullable String mode,
            @RequestParam("has_capacity") @Nullable Boolean hasCapacity,
            @RequestParam @Nullable Boolean joinable);

    /** Lists the latest records. */
    default List<MatchRecord> history() {
        return history(null, null, null);
    }

    /** Lists the latest records; a {@code null} filter lets all through. */
    @GetExchange
    @ReplyField("matches")
    List<MatchRecord> history(
            @RequestParam @Nullable String mode,
            @RequestParam @Nullable String status,
            @RequestParam @Nullable Integer limit);

    /** Returns a record. A match that is still running has none, and fails with {@code match.not_found}. */
    @GetExchange("/{matchId}")
    MatchRecord get(@PathVariable String matchId);
}
