package dev.asobi.spring.client;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;

/**
 * Makes more clients, which share the application's threads and limits. Close each when done; those still connected are
 * closed with the application. Implemented by the library only.
 */
public interface AsobiClientFactory {

    /** Makes a client, which does nothing until {@link AsobiClient#connect()} or its first HTTP call. */
    AsobiClient create(AsobiCredentials credentials);

    /** Makes a named client, whose credentials are asked for at each sign-in. */
    AsobiClient create(String name, AsobiCredentialsProvider credentials);

    /** Makes a client that never opens a socket, for instance to act with a player's own token. */
    AsobiClient createHttpOnly(AsobiCredentials credentials);
}
