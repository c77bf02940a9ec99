package dev.asobi.spring.http;

import dev.asobi.spring.http.players.PlayersApi;
import dev.asobi.spring.protocol.AsobiException;

/** The HTTP routes of one player. Calls block, and every failure is an {@link AsobiException}. */
public interface AsobiApi {

    /** {@return player profiles} */
    PlayersApi players();
}
