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
 */
public interface AsobiApi {

    /** {@return player profiles} */
    PlayersApi players();

    /** {@return running worlds} */
    WorldsApi worlds();

    /** {@return running and finished matches} */
    MatchesApi matches();

    /** {@return the matchmaker's tickets} */
    MatchmakerApi matchmaker();

    /** {@return closed votes} */
    VotesApi votes();

    /** {@return leaderboards} */
    LeaderboardsApi leaderboards();

    /** {@return tournaments} */
    TournamentsApi tournaments();

    /** {@return wallets and the store} */
    EconomyApi economy();

    /** {@return the player's items} */
    InventoryApi inventory();

    /** {@return in-app purchases} */
    PurchasesApi purchases();

    /** {@return friendships} */
    FriendsApi friends();

    /** {@return groups} */
    GroupsApi groups();

    /** {@return the player's notifications} */
    NotificationsApi notifications();

    /** {@return chat history} */
    ChatApi chat();

    /** {@return direct messages} */
    DirectMessagesApi directMessages();

    /** {@return cloud saves} */
    SavesApi saves();

    /** {@return key-value storage} */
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
     * @param <T> the interface
     * @param type the interface, whose paths begin at the server's root, as {@code /api/v1/quests/board} does
     * @return the implementation, which is safe on any thread
     * @throws IllegalArgumentException if one of its methods cannot work
     */
    <T> T routes(Class<T> type);
}
