package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.internal.FleetPolicy;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.logging.LogFactory;

/** A rule by which a fleet sends its idle bots to where the people are. */
public sealed interface PolicySpec extends FleetPolicy {

    String mode();

    /** Returns the property that sets it, which also tags its meters. */
    default String name() {
        return "backfill";
    }

    @Override
    default Running start(Context fleet) {
        if (this instanceof ForWorlds worlds) {
            return new Populate(worlds, fleet).start();
        }
        // The shards divide a mode's worlds among them, but only one may fill its queue or its matches.
        if (!fleet.spec().serves(mode())) {
            LogFactory.getLog(AsobiFleet.class)
                    .info("Fleet %s leaves the backfill of %s to another shard"
                            .formatted(fleet.spec().name(), LogText.of(mode())));
            return () -> {};
        }
        return (this instanceof ForQueue queue)
                ? new QueueBackfill(queue, fleet).start()
                : new MatchBackfill((ForMatches) this, fleet).start();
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
