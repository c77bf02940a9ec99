package dev.asobi.spring.test.internal;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The rules of a match. */
interface MatchScript {

    long TICK_MILLIS = 100;

    /** Seats a player afresh, or throws a {@link Refusal}. */
    void join(String playerId, JsonNode context);

    void leave(String playerId);

    void input(String playerId, JsonNode input);

    /** Advances one tick, and returns the result once there is one. */
    @Nullable
    JsonNode tick();

    JsonNode state();
}
