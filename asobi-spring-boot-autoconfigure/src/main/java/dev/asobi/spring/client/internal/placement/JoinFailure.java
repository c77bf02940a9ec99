package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;

/** What the failure of a join says about the place. */
enum JoinFailure {

    /** Nothing: the join was not sent, or not answered. */
    NO_ANSWER,

    /** Nothing, and the server does not count the attempt. */
    RATE_LIMITED,

    /** There is no such place. */
    GONE,

    /** It has finished, and counts its players as its own for a few more seconds. */
    FINISHED,

    /** The game keeps the player out. */
    REFUSED_BY_GAME,

    FULL,

    /** The server counts the player in another world. */
    HELD_ELSEWHERE,

    OTHER;

    static JoinFailure of(AsobiException failure) {
        if (failure instanceof AsobiTimeoutException || failure instanceof AsobiConnectionException) {
            return NO_ANSWER;
        }
        return switch (failure.reason()) {
            case "too_many_requests", "payload_mismatch" -> NO_ANSWER;
            case "join_rate_limited" -> RATE_LIMITED;
            case "world_not_found", "match_not_found" -> GONE;
            case "not_in_match" -> FINISHED;
            case "join_refused", "match_locked" -> REFUSED_BY_GAME;
            case "world_full", "match_full" -> FULL;
            case "already_in_world" -> HELD_ELSEWHERE;
            default -> OTHER;
        };
    }

    /** Says whether the server left a failed join out of the player's limit. */
    static boolean isUncounted(AsobiException failure) {
        JoinFailure kind = of(failure);
        return kind == GONE
                || kind == RATE_LIMITED
                || failure.reason().equals("too_many_requests")
                || (failure instanceof AsobiConnectionException lost && !lost.mayHaveRun());
    }
}
