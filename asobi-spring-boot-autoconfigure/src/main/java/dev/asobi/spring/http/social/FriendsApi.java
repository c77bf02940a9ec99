package dev.asobi.spring.http.social;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.DeleteExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import org.springframework.web.service.annotation.PutExchange;

/** Friendships. Each belongs to the player who asked: the other cannot list it or remove it. */
@HttpExchange("/api/v1/friends")
public interface FriendsApi {

    /** Lists the friendships that the caller asked for. */
    default List<Friendship> list() {
        return list(null, null);
    }

    /** Lists the friendships that the caller asked for, of one status unless that is {@code null}. */
    @GetExchange
    @ReplyField("friends")
    List<Friendship> list(@RequestParam Friendship.@Nullable Status status, @RequestParam @Nullable Integer limit);

    /** Asks a player to be friends, or returns the earlier request. */
    @PostExchange
    Friendship request(@BodyField String friendId);

    /** Answers the request that a player sent to the caller. The server has no way to decline one. */
    @PutExchange("/{senderId}")
    Friendship respond(@PathVariable String senderId, @BodyField Friendship.Status status);

    /** Removes a friendship that the caller asked for. */
    @DeleteExchange("/{friendId}")
    void remove(@PathVariable String friendId);
}
