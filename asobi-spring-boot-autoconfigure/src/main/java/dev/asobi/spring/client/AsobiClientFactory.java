package dev.asobi.spring.client;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.protocol.AsobiException;

/**
 * Makes more clients, which share the application's threads and limits. Close each when done; those still connected are
 * closed with the application. Implemented by the library only.
 *
 * <p>These clients also share the token store. They do not follow {@code asobi.join}, and annotated listeners do not
 * hear them, so use {@code client.on}.
 *
 * <p>Two methods serve players who bring their own tokens:
 *
 * <ul>
 *   <li>{@code identify(token)}: The player's id. It reads that from the reply to {@code GET /api/v1/dm/{id}/history}
 *       for the all-zero id, so a gateway must pass that route.
 *   <li>{@code as(token)}: A client that calls over HTTP as that player. There is nothing to close, so a future can
 *       outlive your request.
 * </ul>
 *
 * <p>A bad token causes an {@code AsobiException} with the code {@code auth.invalid_token}, and nothing is logged. Any
 * other code means that the server could not say whether the token is good.
 *
 * <p>{@code identify} remembers up to 10,000 answers for ten seconds each, under the token's SHA-256 and never the
 * token itself. The server also remembers a good token, for 60 seconds. Each unknown token costs one call under
 * {@code asobi.limits.requests}, so limit the rate of any route that the public can reach.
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
