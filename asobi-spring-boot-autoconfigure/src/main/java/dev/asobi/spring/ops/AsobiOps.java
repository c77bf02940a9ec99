package dev.asobi.spring.ops;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.http.chat.StoredMessage;
import dev.asobi.spring.http.economy.StoreListing;
import dev.asobi.spring.http.leaderboards.LeaderboardEntry;
import dev.asobi.spring.http.leaderboards.Tournament;
import dev.asobi.spring.http.matches.MatchRecord;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.http.social.Notification;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.GameData;
import java.time.Duration;
import org.springframework.http.HttpMethod;

/**
 * The operator routes. Calls block, and fail as those of {@link AsobiApi} do. A wrong secret is {@code forbidden}, an
 * unknown id {@code ops.not_found}, and one that is no UUID {@code ops.invalid_id}.
 *
 * <p>Implemented by the library only. The constructors of the records that it returns change with the server, and are
 * outside the compatibility promise.
 *
 * <p>This is a bean when {@code asobi.ops.secret} is set, when a service connection supplies the secret, or when there
 * is an {@link AsobiOpsTokenProvider}. It needs no player.
 */
public interface AsobiOps {

    /** {@return the load of the node that answers} */
    ServerStats stats();

    /** {@return the server's version, capabilities and extensions} */
    ServerFeatures features();

    /** {@return the players} They can be searched, and filtered by {@code guest}. */
    OpsList<Player> players();

    /** Returns a player. */
    Player player(String playerId);

    /** Returns everything that the server and its extensions hold on a player, exactly as the server wrote it. */
    GameData exportPlayer(String playerId);

    /** Erases a player for good. The server refuses unless {@code confirmUsername} is that player's. */
    void erasePlayer(String playerId, String confirmUsername);

    /** Counts the guests that {@link #purgeGuests(Duration, int)} would erase, and erases none. */
    GuestPurge previewGuestPurge(Duration inactiveFor);

    /**
     * Erases one batch of the guests who have been inactive this long. The server refuses with
     * {@code ops.purge_count_mismatch} unless {@code confirmCount} is how many there are.
     */
    GuestPurge purgeGuests(Duration inactiveFor, int confirmCount);

    /** As {@link #purgeGuests(Duration, int)}, with a batch of at most {@code limit}. */
    GuestPurge purgeGuests(Duration inactiveFor, int confirmCount, int limit);

    /** {@return the records of matches} They can be searched, and filtered by {@code mode} and {@code status}. */
    OpsList<MatchRecord> matches();

    /** Returns a match's record. */
    MatchRecord match(String matchId);

    /** {@return the matchmaker's queue for each mode} */
    OpsList<ModeQueue> matchmakerQueues();

    /** {@return the matchmaker's queues summed} */
    QueueTotals matchmakerTotals();

    /** {@return the leaderboards, running or not} They can be searched. */
    OpsList<LeaderboardSummary> leaderboards();

    /** Returns a board's stored entries. */
    OpsList<LeaderboardEntry> leaderboardEntries(String leaderboardId);

    /** {@return the kinds of item} They can be searched, and filtered by {@code category} and {@code rarity}. */
    OpsList<ItemDefinition> items();

    /** Returns a kind of item. */
    ItemDefinition item(String itemDefId);

    /** {@return the store's listings} They can be filtered by {@code item_def_id}, {@code currency} and {@code active}. */
    OpsList<StoreListing> listings();

    /** Returns a listing. */
    StoreListing listing(String listingId);

    /** {@return the running chat channels} They can be searched. */
    OpsList<ChannelSummary> chatChannels();

    /** Returns a channel's messages, which can be searched, and filtered by {@code sender_id} and {@code channel_type}. */
    OpsList<StoredMessage> chatMessages(String channelId);

    /** {@return the tournaments} They can be searched, and filtered by {@code status} and {@code leaderboard_id}. */
    OpsList<Tournament> tournaments();

    /** Returns a tournament. */
    Tournament tournament(String tournamentId);

    /** {@return the notifications} They can be searched, and filtered by {@code player_id}, {@code type} and {@code read}. */
    OpsList<Notification> notifications();

    /**
     * Runs an extension's operator action. One that the extension does not declare with this method is
     * {@code forbidden}.
     *
     * @param method the HTTP method that the extension declares
     * @param extension the extension's name
     * @param action the action's name
     * @param params a value that is written as a JSON object: the query of a GET, and otherwise the body
     * @return the action's result
     * @throws AsobiRpcException if the extension refuses with a code of its own
     */
    GameData action(HttpMethod method, String extension, String action, Object params);

    /**
     * Implements an {@link AsobiOpsExtension} interface.
     *
     * @throws IllegalArgumentException if one of its methods cannot work
     */
    <T> T extension(Class<T> type);
}
