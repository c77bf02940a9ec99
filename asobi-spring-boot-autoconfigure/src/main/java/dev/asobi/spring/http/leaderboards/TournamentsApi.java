package dev.asobi.spring.http.leaderboards;

import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** Tournaments. */
@HttpExchange("/api/v1/tournaments")
public interface TournamentsApi {

    /** Lists tournaments. */
    default List<Tournament> list() {
        return list(null, null);
    }

    /** Lists tournaments, of one status unless that is {@code null}. */
    @GetExchange
    @ReplyField("tournaments")
    List<Tournament> list(@RequestParam @Nullable String status, @RequestParam @Nullable Integer limit);

    /** Returns a tournament, or fails with {@code tournament.not_found}. */
    @GetExchange("/{tournamentId}")
    Tournament get(@PathVariable String tournamentId);

    /** Enters a tournament. One that is not running fails with {@code tournament.not_found}. */
    @PostExchange("/{tournamentId}/join")
    void join(@PathVariable String tournamentId);
}
