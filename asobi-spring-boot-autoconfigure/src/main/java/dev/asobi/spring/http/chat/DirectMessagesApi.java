package dev.asobi.spring.http.chat;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import dev.asobi.spring.protocol.DirectMessage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** Messages between the caller and one other player. */
@HttpExchange("/api/v1/dm")
public interface DirectMessagesApi {

    /** Sends up to 2,000 bytes, and returns the conversation's channel id. The recipient is not checked to exist. */
    @PostExchange
    @ReplyField("channel_id")
    String send(@BodyField String recipientId, @BodyField String content);

    /**
     * Lists the messages still in the server's memory, which forgets them after a minute of silence.
     * {@link ChatApi#history(String)} of the conversation's channel keeps them.
     */
    default List<DirectMessage> recent(String playerId) {
        return recent(playerId, null);
    }

    /** Lists the messages still in the server's memory, up to a limit. */
    @GetExchange("/{playerId}/history")
    @ReplyField("messages")
    List<DirectMessage> recent(@PathVariable String playerId, @RequestParam @Nullable Integer limit);
}
