package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** A rule by which a fleet sends its idle bots to where the people are. */
public sealed interface PolicySpec {

    String mode();

    /** Returns the property that sets it, which also tags its meters. */
    default String name() {
        return "backfill";
    }

    /** Fills the matchmaker's queue, with tickets that have these properties. Cookies choose the node that it reads. */
    record ForQueue(String mode, Duration after, Map<String, ?> properties, Function<Cookies, AsobiOps> ops)
            implements PolicySpec {}

    /** Fills the matches that wait for players. */
    record ForMatches(String mode, Duration after) implements PolicySpec {}

    /** Keeps bots in the worlds that have people. */
    record ForWorlds(String mode, int perWorld, int freeSeats) implements PolicySpec {

        @Override
        public String name() {
            return "populate";
        }
    }
}
