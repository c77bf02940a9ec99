package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import java.util.Map;
import java.util.Objects;

/** Sends bots to the listed matches in which people have waited too long, until each starts. */
final class MatchBackfill implements Policy {

    private final PolicySpec.ForMatches spec;

    private final Crew crew;

    private final Matches matches;

    /** No listing says how many players a match needs, so this rises with each that still waits. */
    private int startsAt;

    MatchBackfill(PolicySpec.ForMatches spec, Crew crew) {
        this.spec = spec;
        this.crew = crew;
        this.matches = new Matches(crew);
    }

    @Override
    public void look() {
        this.matches.review();
        this.crew.listings.fetch(AsobiPlace.Kind.MATCH, this.spec.mode(), this::listed);
    }

    private void listed(Map<String, Listing> listings) {
        listings.forEach((id, listing) -> {
            if (listing.waiting()) {
                site(id);
            }
        });
        for (String id : this.matches.watch(listings)) {
            Listing listing = Objects.requireNonNull(listings.get(id));
            if (listing.waiting() && site(id).waited() >= this.spec.after().toNanos()) {
                fill(site(id), listing.players(), listing.seats());
            }
        }
    }

    private Site site(String id) {
        return this.matches.get(AsobiPlace.Kind.MATCH, id, this.crew.now());
    }

    private void fill(Site match, int players, int seats) {
        this.startsAt = Math.max(this.startsAt, players + 1);
        int missing = Seats.inMatch(players, seats, match.company.people(), this.startsAt);
        if (missing > 0) {
            match.send(missing, missing, (joined) -> joined(match, joined));
        }
        if (!match.isJoining()) {
            // Too few to start it may be enough for another.
            match.keep(0);
        }
    }

    private void joined(Site match, Headcount joined) {
        if (!joined.waiting()) {
            match.served();
        } else if (!match.isJoining() && !match.isServed()) {
            fill(match, joined.players(), joined.seats());
        }
    }
}
