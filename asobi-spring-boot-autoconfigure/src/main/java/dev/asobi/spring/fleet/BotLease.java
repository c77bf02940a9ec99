package dev.asobi.spring.fleet;

import dev.asobi.spring.client.AsobiClient;
import java.util.List;

/** Bots that a fleet has set aside for one caller. Implemented by the library only. */
public interface BotLease extends AutoCloseable {

    /** {@return the bots, less any that have since left the fleet} It is empty once the lease is closed. */
    List<AsobiClient> bots();

    /** Takes the bots out of their worlds, matches and queues, and gives them back. It does not block. */
    @Override
    void close();
}
