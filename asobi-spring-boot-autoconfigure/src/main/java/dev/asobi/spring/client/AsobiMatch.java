package dev.asobi.spring.client;

import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.MatchmakerQueued;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A client's calls for matches and the matchmaker. Implemented by the library only.
 *
 * <h2>Getting back</h2>
 *
 * <ul>
 *   <li>After a dropped socket, the client takes a new ticket, or joins its match by id with the context that it
 *       first gave. It gives a full match up after a second, unless it hears the match's states, which shows that
 *       the old socket still holds the player's seat. It then waits up to 90 seconds for that seat.
 *   <li>To ask whether the player is in a match, the client sends {@code vote.veto} for a vote that does not
 *       exist. {@code not_in_match} means that the player is out. After three unanswered questions it opens a new
 *       socket, because a server before 0.83.5 stops serving a socket that has asked a dead match.
 *   <li>The server gives a ticket a minute to find a match, and a match a minute to find its players. When either
 *       has shown no sign of life after 65 seconds, the client queues or joins again.
 *   <li>The matchmaker announces a match even if the script refuses the player, so the client checks that the
 *       player is in. If the player is still in an earlier match, the check is itself a join, so the script's
 *       {@code join} can run twice. If it refuses, the client leaves the earlier match too. If the socket has been
 *       in a world that still runs, the refusal can take 15 seconds to show.
 * </ul>
 */
public interface AsobiMatch {

    /**
     * Joins the matchmaker's queue, which gives the player a ticket. When {@code match.matched} arrives, the player
     * is already in the match.
     */
    CompletableFuture<MatchmakerQueued> queue(String mode);

    /** Takes a ticket with properties for the matchmaker. */
    CompletableFuture<MatchmakerQueued> queue(String mode, Map<String, ?> properties);

    /** Gives up the latest ticket, if any. The client then ignores {@code asobi.join.queue} until your next join. */
    CompletableFuture<Void> cancel();

    /** Gives up a ticket. */
    CompletableFuture<Void> cancel(String ticketId);

    /** Joins a match by its id. */
    CompletableFuture<MatchInfo> join(String matchId);

    /** Joins a match by its id, with a flat context for the game's script. */
    CompletableFuture<MatchInfo> join(String matchId, Map<String, ?> ctx);

    /** Joins a match of a quick-play mode, created if none has room. */
    CompletableFuture<MatchInfo> findOrCreate(String mode);

    /** Like {@link #findOrCreate(String)}, with a flat context for the game's script. */
    CompletableFuture<MatchInfo> findOrCreate(String mode, Map<String, ?> ctx);

    /**
     * Lists the live matches of the modes that set {@code listed = true}.
     */
    CompletableFuture<List<MatchInfo>> list();

    /** Lists the listed live matches that pass a filter. */
    CompletableFuture<List<MatchInfo>> list(ListFilter filter);

    /** Leaves the match. If {@code asobi.join} put the client there, it stays out until your next join. */
    CompletableFuture<Void> leave();

    /**
     * Sends input.
     *
     * @param input a record, bean or map
     * @return {@code false} if it was dropped because the client is in no match
     */
    boolean input(Object input);

    /** {@return the latest state, which is empty outside a match and while a match waits for players} */
    Optional<MatchState> state();

    /**
     * {@return the ids of the match's players, or none outside a match} The server names them only when this player comes
     * in. From then on they are the {@code players} of the latest state, if the game shows them there by id.
     */
    List<String> players();

    /** Votes for one option. */
    CompletableFuture<Void> vote(String voteId, String optionId);

    /** Votes for several options, in an approval vote. */
    CompletableFuture<Void> vote(String voteId, List<String> optionIds);

    /**
     * Vetoes a vote, which ends it.
     */
    CompletableFuture<Void> veto(String voteId);
}
