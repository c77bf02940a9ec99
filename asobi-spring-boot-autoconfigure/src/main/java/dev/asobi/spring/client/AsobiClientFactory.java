package dev.asobi.spring.client;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.protocol.AsobiException;

/**
 * Makes more clients, which share the application's threads and limits. Close each when done; those still connected are
 * closed with the application. Implemented by the library only.
 */
public interface AsobiClientFactory {

    /** Makes a client, which does nothing until {@link AsobiClient#connect()} or its first HTTP call. */
    AsobiClient create(AsobiCredentials credentials);

    /** Makes a named client, whose credentials are asked for at each sign-in. */
    AsobiClient create(String name, AsobiCredentialsProvider credentials);

    /** Makes a client that never opens a socket. */
    AsobiClient createHttpOnly(AsobiCredentials credentials);

    /**
     * Asks the server, over HTTP, whose a token is. It blocks, and remembers the answer for ten seconds.
     *
     * @param accessToken the token, without {@code Bearer}
     * @return the player's id
     * @throws AsobiException with the code {@code auth.invalid_token} for a bad token, which is not logged, and with another
     * code if the server could not say
     */
    String identify(String accessToken);

    /**
     * Returns a client that calls over HTTP as a token's player. It holds no socket, thread or timer, so there is nothing to
     * close. Its calls fail with {@code auth.invalid_token} if the server refuses the token.
     *
     * @param accessToken the token, without {@code Bearer}
     * @return the client
     * @throws AsobiException with that code, if the text cannot be a token
     */
    AsobiClient as(String accessToken);
}
