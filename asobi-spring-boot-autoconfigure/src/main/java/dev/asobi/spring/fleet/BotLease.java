package dev.asobi.spring.fleet;

import dev.asobi.spring.client.AsobiClient;
import java.util.List;

/** Bots that a fleet has set aside for one caller. Implemented by the library only. */
public interface BotLease extends AutoCloseable {

    /** {@return the bots, less any that have since left the fleet} It is empty once the lease is closed. */
    List<AsobiClient> bots();

    /**
     * Takes the bots out of their worlds, matches and queues, and gives them back without blocking. They can be
     * leased again at once. A bot that is disconnected finishes leaving when it reconnects. Chat channels stay joined.
     *
     * <p>A match that was already forming can claim a bot just after this call. For the next two seconds, the fleet
     * therefore takes the bot out of whatever it enters, unless it is leased again.
     */
    @Override
    void close();
}
