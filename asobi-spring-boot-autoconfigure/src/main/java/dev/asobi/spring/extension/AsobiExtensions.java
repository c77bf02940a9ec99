package dev.asobi.spring.extension;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.extension.internal.RpcInterface;

/** Binds {@link AsobiExtension} interfaces to clients. */
public final class AsobiExtensions {

    private AsobiExtensions() {}

    /**
     * Returns an implementation that calls as this client's player. An interface is inspected only once, so binding
     * for each call is cheap.
     *
     * @param <T> the interface
     * @param type the interface
     * @param client a bot, or any other client that the library made
     * @return the implementation, which is safe on any thread
     * @throws IllegalArgumentException if one of the interface's methods cannot work
     */
    public static <T> T bind(Class<T> type, AsobiClient client) {
        return RpcInterface.of(type).bind(type, client);
    }
}
