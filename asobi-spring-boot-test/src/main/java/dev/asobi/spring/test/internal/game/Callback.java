package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Budget;
import java.util.List;
import java.util.Locale;

/** What the server calls in a script, with the milliseconds that the real one allows it. */
public enum Callback {
    /** The file itself. */
    LOAD(2000),
    INIT(2000),
    JOIN(200),
    LEAVE(200),
    /** The real server limits neither the time nor the memory of this one, so its limits only stop what is endless. */
    HANDLE_INPUT(5000),
    TICK(500),
    GET_STATE(100),
    VOTE_REQUESTED(200),
    VOTE_RESOLVED(200),
    PHASES(2000),
    ON_PHASE_STARTED(200),
    ON_PHASE_ENDED(200),
    GENERATE_WORLD(5000),
    SPAWN_TEMPLATES(2000),
    TERRAIN_PROVIDER(2000),
    SPAWN_POSITION(100),
    ZONE_TICK(500),
    HANDLE_EFFECTS(500),
    POST_TICK(500),
    THINK(50);

    static final List<Callback> REQUIRED_OF_MATCH = List.of(INIT, JOIN, LEAVE, HANDLE_INPUT, TICK, GET_STATE);

    static final List<Callback> REQUIRED_OF_WORLD = List.of(INIT, JOIN, LEAVE, SPAWN_POSITION, POST_TICK);

    /** Its name in Lua. */
    final String function = name().toLowerCase(Locale.ROOT);

    private final long millis;

    Callback(long millis) {
        this.millis = millis;
    }

    long reductions() {
        return this.millis * Budget.REDUCTIONS_PER_MILLI;
    }

    long heapWords() {
        return Budget.HEAP_WORDS * ((this == HANDLE_INPUT) ? 5 : 1);
    }

    /** Whether its first argument is a player's id. */
    boolean takesPlayer() {
        return this == JOIN || this == LEAVE || this == HANDLE_INPUT || this == GET_STATE || this == SPAWN_POSITION;
    }

    boolean mayReturnNothing() {
        return this == VOTE_REQUESTED || this == THINK;
    }

    /** Whether a timer calls it, whatever the players do. */
    boolean isPeriodic() {
        return switch (this) {
            case TICK, GET_STATE, VOTE_REQUESTED, ZONE_TICK, POST_TICK, THINK -> true;
            default -> false;
        };
    }
}
