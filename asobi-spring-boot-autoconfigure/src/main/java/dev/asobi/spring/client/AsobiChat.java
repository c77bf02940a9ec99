package dev.asobi.spring.client;

import dev.asobi.spring.protocol.DirectMessageSent;
import java.util.concurrent.CompletableFuture;

/** A client's calls for chat. A message holds at most 2,000 bytes of UTF-8. Implemented by the library only. */
public interface AsobiChat {

    /** Joins a channel, now and on every later socket. Joining one that the client is already in changes nothing. */
    CompletableFuture<Void> join(String channelId);

    /** Leaves a channel. */
    CompletableFuture<Void> leave(String channelId);

    /** Says something in a channel. The server answers only a refusal, so success costs one more frame to confirm. */
    CompletableFuture<Void> send(String channelId, String content);

    /** Sends a direct message. */
    CompletableFuture<DirectMessageSent> direct(String recipientId, String content);
}
