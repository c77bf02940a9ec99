package dev.asobi.spring.fleet;

import java.util.List;

/** A bean that finds the application's fleets by name. Implemented by the library only. */
public interface AsobiFleets {

    /**
     * {@return a fleet}
     *
     * @param name its name under {@code asobi.fleets}
     * @throws IllegalArgumentException if there is none
     */
    AsobiFleet get(String name);

    /** {@return every fleet, in the order configured} */
    List<AsobiFleet> all();

    /**
     * Tells bots from people. It knows this process's bots once they have signed in, and Asobi's own Lua bots, and asks
     * each {@link BotRecognizer} bean about anyone else.
     */
    boolean isBot(String playerId);
}
