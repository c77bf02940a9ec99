package dev.asobi.spring.http.matches;

import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

/** Votes that have closed. Casting one takes a socket. */
@HttpExchange("/api/v1")
public interface VotesApi {

    /** Lists a match's votes. It is {@code forbidden} to all but the match's players. */
    @GetExchange("/matches/{matchId}/votes")
    @ReplyField("votes")
    List<Vote> ofMatch(@PathVariable String matchId);

    /** Returns a vote, or fails with {@code vote.not_found}. */
    @GetExchange("/votes/{voteId}")
    Vote get(@PathVariable String voteId);
}
