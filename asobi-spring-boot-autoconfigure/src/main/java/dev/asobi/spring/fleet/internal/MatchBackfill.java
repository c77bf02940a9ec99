package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import java.util.Map;

/** Sends bots to the listed matches in which people have waited too long, until each starts. */
final class MatchBackfill implements Policy {

    private final PolicySpec.ForMatches spec;

    private final PolicyContext context;

    private final ServedPlaces matches;

    /** No listing says how many players a match needs, so this rises with each that still waits. */
    private int startsAt;

    MatchBackfill(PolicySpec.ForMatches spec, PolicyContext context) {
        this.spec = spec;
        this.context = context;
        this.matches = new ServedPlaces(context);
    }

    @Override
    public void look() {
        this.matches.review();
        this.context.listings.fetchListed(AsobiPlace.Kind.MATCH, this.spec.mode(), this::listed);
    }

    private void listed(Map<String, Listing> listings) {
        listings.forEach((id, listing) -> {
            if (listing.waiting()) {
                this.matches.add(AsobiPlace.Kind.MATCH, id, this.context.now());
            }
        });
        this.matches.update(listings).forEach((match, listing) -> {
            if (listing.waiting() && match.waited() >= this.spec.after().toNanos()) {
                fill(match, listing.players(), listing.seats());
            }
        });
    }

    private void fill(ServedPlace match, int players, int seats) {
        this.startsAt = Math.max(this.startsAt, players + 1);
        int missing = BotsNeeded.inMatch(players, seats, match.tracker.people(), this.startsAt);
        if (missing > 0) {
            match.send(missing, missing, (joined) -> joined(match, joined));
        }
        if (!match.isJoining()) {
            // Too few to start it may be enough for another.
            match.keep(0);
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
