package dev.asobi.spring.http;

import dev.asobi.spring.http.chat.ChatApi;
import dev.asobi.spring.http.chat.DirectMessagesApi;
import dev.asobi.spring.http.economy.EconomyApi;
import dev.asobi.spring.http.economy.InventoryApi;
import dev.asobi.spring.http.economy.PurchasesApi;
import dev.asobi.spring.http.leaderboards.LeaderboardsApi;
import dev.asobi.spring.http.leaderboards.TournamentsApi;
import dev.asobi.spring.http.matches.MatchesApi;
import dev.asobi.spring.http.matches.MatchmakerApi;
import dev.asobi.spring.http.matches.VotesApi;
import dev.asobi.spring.http.players.PlayersApi;
import dev.asobi.spring.http.social.FriendsApi;
import dev.asobi.spring.http.social.GroupsApi;
import dev.asobi.spring.http.social.NotificationsApi;
import dev.asobi.spring.http.storage.SavesApi;
import dev.asobi.spring.http.storage.StorageApi;
import dev.asobi.spring.http.worlds.WorldsApi;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.GameData;
import org.springframework.core.ParameterizedTypeReference;

/**
 * The HTTP routes of one player. Calls block. A failure is an {@link AsobiException}, except that an argument that can
 * never be sent, such as an empty id, is an {@link IllegalArgumentException}.
 *
 * <p>A {@code limit} is at most 200, and {@code null} asks for the server's default. These routes have no paging.
 *
 * <p>This interface and the areas' are implemented by the library only, and gain methods as the server gains routes.
 * The constructors of the records that they return change likewise, and are outside the compatibility promise.
 *
 * <p>The default {@code limit} is 50. On a leaderboard, the default and the maximum are both 100.
 *
 * <p>The types follow Asobi 0.97. Some replies are typed from its source alone, and have never been seen from a real
 * server: those of OAuth sign-in and linking, in-app purchases, creating a world, and a player's leaderboard that has
 * entries.
 *
 * <p>The server writes an absent value as {@code "undefined"}. In the server's own optional fields you get
 * {@code null} for that, and in a game's data it stays a string. Every time is an {@code Instant}.
 *
 * <p>Any key, collection name, slot name or value reads back as you wrote it. To make that so, the client escapes some
 * of them. Other readers of the same data, such as the game's scripts, see these spellings:
 *
 * <ul>
 *   <li>The key {@code a b/c}: held as {@code a%20b%2Fc}. The server never decodes a path. Letters, digits and
 *       {@code -._~!$&'()*+,=:@} are left alone.
 *   <li>The key {@code .} or {@code ..}: held as {@code %7E.} or {@code %7E..}. A proxy would resolve them as
 *       directories.
 *   <li>The value {@code "hi"}: held as {@code {"$asobi_value_v1": "hi"}}. The server parses a bare string as JSON, or
 *       crashes on it.
 * </ul>
 *
 * <p>A key that another program spelt differently, such as an unescaped {@code 100%}, is listed as it is but cannot be
 * fetched. A proxy in front of the server must pass paths on without decoding them.
 */
public interface AsobiApi {

    /**
     * {@return player profiles}
     *
     * <p>An update replaces the whole of the metadata.
     */
    PlayersApi players();

    /**
     * {@return running worlds}
     *
     * <p>{@code create} makes the world and then fails with {@code internal}, so create worlds over the socket.
     */
    WorldsApi worlds();

    /**
     * {@return running and finished matches}
     *
     * <p>{@code get} finds only finished matches.
     */
    MatchesApi matches();

    /**
     * {@return the matchmaker's tickets}
     *
     * <p>A ticket is not found once it has been matched.
     */
    MatchmakerApi matchmaker();

    /** {@return closed votes} */
    VotesApi votes();

    /**
     * {@return leaderboards}
     *
     * <p>A board is empty until it is running on the server. {@code submit} works only on a board in the server's
     * {@code leaderboard_client_submit}. It replaces even a higher score, and its {@code subScore} is not stored.
     */
    LeaderboardsApi leaderboards();

    /**
     * {@return tournaments}
     *
     * <p>{@code join} needs a tournament that the server's Erlang code has started.
     */
    TournamentsApi tournaments();

    /**
     * {@return wallets and the store}
     *
     * <p>{@code history} creates the wallet if there is none.
     */
    EconomyApi economy();

    /** {@return the player's items} */
    InventoryApi inventory();

    /**
     * {@return in-app purchases}
     *
     * <p>A receipt that is sent again succeeds, with {@code duplicate} set.
     */
    PurchasesApi purchases();

    /**
     * {@return friendships}
     *
     * <p>Only the sender of a request sees or removes the friendship. A block stops the messages of the player who
     * blocks.
     */
    FriendsApi friends();

    /** {@return groups} */
    GroupsApi groups();

    /** {@return the player's notifications} */
    NotificationsApi notifications();

    /**
     * {@return chat history}
     *
     * <p>It also has direct messages, under their channel id.
     */
    ChatApi chat();

    /**
     * {@return direct messages}
     *
     * <p>{@code recent} is empty after 60 seconds with no message.
     */
    DirectMessagesApi directMessages();

    /**
     * {@return cloud saves}
     *
     * <p>{@code update} keeps the fields that your type lacks and the spelling of every key. If someone else writes
     * the save meanwhile, it runs your function again. {@code put} replaces the whole value. It spells a record's keys
     * like those that it replaces, and in snake_case if there are none.
     *
     * <p>A player has ten slots of 256 KiB. A {@code put} with an old version fails with
     * {@code save.version_conflict}.
     */
    SavesApi saves();

    /**
     * {@return key-value storage}
     *
     * <p>All players share the keys, and whoever first writes a key owns it. A value holds 256 KiB. No version is
     * checked, so the last write wins.
     */
    StorageApi storage();

    /**
     * Calls an extension over HTTP.
     *
     * @param method the full name, such as {@code quests.claim}
     * @param params a value that is written as a JSON object
     * @return the result
     * @throws AsobiRpcException if the extension refuses
     */
    GameData rpc(String method, Object params);

    /** Calls an extension as {@link #rpc(String, Object)} does, and binds its result. */
    default <T> T rpc(String method, Object params, Class<T> resultType) {
        return rpc(method, params).as(resultType);
    }

    /** Calls an extension as {@link #rpc(String, Object)} does, and binds its result to a generic type. */
    default <T> T rpc(String method, Object params, ParameterizedTypeReference<T> resultType) {
        return rpc(method, params).as(resultType);
    }

    /**
     * Implements an {@code @HttpExchange} interface for an extension's own routes. Its calls are signed in, paced and
     * refused as the others here are, and its bodies are JSON, bound as the game's types are.
     *
     * <p>Paths begin at the server's root, and a URL outside it is refused. Names in bodies are in snake_case.
     *
     * @param <T> the interface
     * @param type the interface, whose paths begin at the server's root, as {@code /api/v1/quests/board} does
     * @return the implementation, which is safe on any thread
     * @throws IllegalArgumentException if one of its methods cannot work
     */
    <T> T routes(Class<T> type);
}
