package dev.asobi.spring.autoconfigure;

import java.util.List;

/** A bean that finds the application's deployments by name. Implemented by the library only. */
public interface AsobiServers {

    /**
     * {@return a server}
     *
     * @param name its name under {@code asobi.servers}, or {@code default} for that of {@code asobi.url}
     * @throws IllegalArgumentException if there is none
     */
    AsobiServer get(String name);

    /** {@return {@code default}, then the names under {@code asobi.servers}} */
    List<String> names();
}
