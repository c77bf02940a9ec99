package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.fleet.internal.FleetPolicy;

/** Sends bots to the listed matches in which people have waited too long, until each starts. */
final class MatchBackfill extends Policy<PolicySpec.ForMatches> {

    /** No listing says how many players a match needs, so this rises with each that still waits. */
    private int startsAt;

    MatchBackfill(PolicySpec.ForMatches spec, FleetPolicy.Context fleet) {
        super(spec, fleet);
    }

    @Override
    void reconcile() {
        reviewPlaces();
        discover(AsobiPlace.Kind.MATCH, PlaceInfo::waiting, this::adjust);
    }

    private void adjust(ServedPlace match, PlaceInfo listing) {
        if (listing.waiting() && match.waited() >= this.spec.after().toNanos()) {
            fill(match, listing.players(), listing.seats());
        }
    }

    private void fill(ServedPlace match, int players, int seats) {
        this.startsAt = Math.max(this.startsAt, players + 1);
        int missing = BotsNeeded.inMatch(players, seats, match.tracker.people(), this.startsAt);
        if (missing > 0) {
            match.send(missing, missing, (joined) -> joined(match, joined));
        }
        if (!match.isJoining()) {
            // Too few to start it may be enough for another.
            match.keepAtMost(0);
        }
    }

    private void joined(ServedPlace match, PlaceInfo joined) {
        if (!joined.waiting()) {
            match.served();
        } else if (!match.isJoining() && !match.isServed()) {
            fill(match, joined.players(), joined.seats());
        }
    }
}
