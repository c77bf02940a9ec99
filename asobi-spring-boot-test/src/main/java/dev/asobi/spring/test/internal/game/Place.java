package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.Refusal;
import tools.jackson.databind.JsonNode;

/** A world or a match. */
public interface Place {

    String id();

    boolean isRunning();

    /** Seats a player, or throws a {@link Refusal}. */
    void join(String playerId, JsonNode context);

    /** Tells the players that it has finished, with this result. */
    void finish(JsonNode result);

    /** Loses its state and its players, who are not told, and starts it again as the real server's supervisor does. */
    void crash();

    /** Takes a player out without telling it. */
    void putOut(String playerId);
}
