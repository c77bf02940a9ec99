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
}
