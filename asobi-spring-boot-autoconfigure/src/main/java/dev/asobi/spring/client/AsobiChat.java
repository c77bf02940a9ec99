package dev.asobi.spring.client;

import dev.asobi.spring.protocol.DirectMessageSent;
import java.util.concurrent.CompletableFuture;

/** A client's calls for chat. A message holds at most 2,000 bytes of UTF-8. Implemented by the library only. */
public interface AsobiChat {

    /**
     * Joins a channel, now and on every later socket. Joining one that the client is already in changes nothing.
     *
     * <p>The server sends one copy of each message for each join, so the client joins only once, and one
     * {@link #leave} is enough. A socket can be in 32 channels. A channel that is named after a world or match, such
     * as {@code world:{id}}, follows the player to the next one. If a channel refuses the player, the client is not
     * ready, names the channel, and tries again at least every 15 seconds. Its schedules keep running.
     *
     * <p>In {@code zone:WORLD_ID:X,Y} and {@code prox:WORLD_ID:X,Y}, {@code X,Y} names a zone. The server treats
     * both alike: it admits any player of the world, and delivers only to those who joined that very name. The two player ids of a {@code dm:} channel are in sorted order. A match has no channel
     * of its own.
     */
    CompletableFuture<Void> join(String channelId);

    /** Leaves a channel. */
    CompletableFuture<Void> leave(String channelId);

    /**
     * Sends a message to a channel. The server answers only if it refuses, so the client sends one more frame to
     * confirm success.
     */
    CompletableFuture<Void> send(String channelId, String content);

    /**
     * Sends a message to the first of {@code join.channels} that is named with {@code {zone}}, such as
     * {@code prox:{id}:{zone}}. Those who are in the same zone's channel hear it, and nobody across a border does.
     *
     * <p>Such a channel follows the player's entity, and stays where it was while the player is dead. The future fails
     * with {@code no_zone} while the player is in no world, is reconnecting, or has yet to appear.
     *
     * @throws dev.asobi.spring.protocol.AsobiException with {@code no_zone_channel} if no such channel is configured,
     *     or {@link #leave} has ended it
     */
    CompletableFuture<Void> nearby(String content);

    /** Sends a direct message. */
    CompletableFuture<DirectMessageSent> direct(String recipientId, String content);
}
