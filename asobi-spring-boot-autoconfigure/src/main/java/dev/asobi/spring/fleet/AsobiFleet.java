package dev.asobi.spring.fleet;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The bots of one {@code asobi.fleets} entry that this process runs. Each fleet is a bean, qualified by its name.
 * Implemented by the library only.
 */
public interface AsobiFleet {

    /** {@return the name under {@code asobi.fleets}} */
    String name();

    /** {@return the number of bots over all shards} */
    int size();

    /** {@return a snapshot of this shard's bots, by rising index} */
    List<AsobiClient> bots();

    /** Returns the bot with an index in the whole fleet, if this shard runs it. */
    Optional<AsobiClient> bot(int index);

    /**
     * Returns a bot's instance of an {@code @AsobiBot} class. Touch its state only on the bot's lane.
     *
     * @throws IllegalArgumentException if the client is not of this fleet, or has no single instance of the type
     */
    <T> T instance(AsobiClient bot, Class<T> type);

    /**
     * Sets idle bots aside, choosing those with the most joins left. A bot is idle when it is ready, is not leased, and
     * is in no world, match or queue.
     *
     * @param count how many bots, at least 1
     * @throws AsobiException with the code {@code too_few_bots} if this shard has fewer idle, and then takes none
     */
    BotLease lease(int count);

    /** {@return how many of this shard's bots are ready} */
    int readyCount();

    /**
     * Adds or removes bots, until the application ends. It adds the lowest free indexes, and removes the highest, taking
     * leased bots last. Other shards are not told. A bot that is added connects once any earlier bot of its index has
     * closed.
     *
     * @param size the number of bots over all shards, from 0 to 1,000,000
     */
    void resize(int size);

    /**
     * Blocks until all of this shard's bots are ready.
     *
     * @param timeout how long to wait
     * @throws AsobiException if a bot has given up, or an {@link AsobiTimeoutException} that says what one is waiting for
     */
    void awaitReady(Duration timeout);
}
