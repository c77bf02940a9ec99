package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.autoconfigure.internal.server.DefaultServerBuilder;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import java.util.Map;

/**
 * One deployment of Asobi as this program uses it: its clients, its fleets and its operator routes. An application
 * context has one as a bean, which it starts and closes. {@link #builder} makes one without a context. Implemented by
 * the library only.
 *
 * <p>The builder's {@code property} takes the {@code asobi} properties, and its {@code bean} takes such beans as a
 * token store, an error handler, a tap or a JSON customizer. A name or a type that would be ignored is refused.
 * Nothing connects before {@code start()}, so add your handlers first. A started server that has sockets keeps the JVM
 * running until it is closed. Annotations, health, meters, load tests and {@code asobi.servers} need an application
 * context.
 */
public interface AsobiServer extends AutoCloseable {

    /**
     * Begins a server that needs no application context.
     *
     * @param url in any form that {@code asobi.url} takes
     * @return the builder
     */
    static Builder builder(String url) {
        return new DefaultServerBuilder(url);
    }

    /** {@return the base URL of the server's HTTP routes} */
    String url();

    /**
     * {@return the service's own client}
     *
     * @throws IllegalStateException if the service was given no way to sign in
     */
    AsobiClient client();

    /** {@return the maker of more clients} */
    AsobiClientFactory clients();

    /** {@return the fleets of {@code asobi.fleets}} */
    AsobiFleets fleets();

    /**
     * {@return the operator plane}
     *
     * @throws IllegalStateException if there is no ops secret
     */
    AsobiOps ops();

    /** Connects the service's own client and the fleets, unless that is done. It blocks if {@code asobi.startup} is {@code await}. */
    void start();

    /**
     * Lets listeners, matches, leases and requests finish, then closes every client and ends the threads. It takes at most
     * {@code spring.lifecycle.timeout-per-shutdown-phase}, which a builder accepts as a property too.
     */
    @Override
    void close();

    /** Takes the properties and beans that an application context would hold. Implemented by the library only. */
    interface Builder {

        /**
         * Sets a property.
         *
         * @param name its full name, such as {@code asobi.join.world}
         * @param value text as in a properties file, or a value of the property's own type
         * @return this builder
         */
        Builder property(String name, Object value);

        /**
         * Gives the service a client of its own, as {@code asobi.auth} does.
         *
         * @param credentials how that client signs in
         * @return this builder
         */
        Builder credentials(AsobiCredentials credentials);

        /**
         * Adds what would be a bean, such as a token store, an error handler or a frame tap.
         *
         * @param <T> the type
         * @param type the type that the library looks for
         * @param bean the instance, which is not closed with the server
         * @return this builder
         */
        <T> Builder bean(Class<T> type, T bean);

        /**
         * Adds beans that the library looks for by name, such as {@code asobiWebSocketClient}, or the
         * {@code clientBeans()} of an embedded server in virtual time.
         *
         * @param beans the instances by name, which are not closed with the server
         * @return this builder
         */
        Builder beans(Map<String, ?> beans);

        /** {@return a server that has not connected yet, so that handlers can be added before it is started} */
        AsobiServer build();
    }
}
