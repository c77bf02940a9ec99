package dev.asobi.spring.http.chat;

import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

/** What was said on chat channels. Speaking on one takes a socket. */
@HttpExchange("/api/v1/chat")
public interface ChatApi {

    /** Lists a channel's latest messages, oldest first. It is {@code forbidden} to those who may not join. */
    default List<StoredMessage> history(String channelId) {
        return history(channelId, null);
    }

    /** Lists a channel's latest messages, oldest first, up to a limit. */
    @GetExchange("/{channelId}/history")
    @ReplyField("messages")
    List<StoredMessage> history(@PathVariable String channelId, @RequestParam @Nullable Integer limit);
}
