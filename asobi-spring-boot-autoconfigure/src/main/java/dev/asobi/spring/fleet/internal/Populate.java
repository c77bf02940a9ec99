package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Keeps bots in each listed world that has a person in it, and leaves seats free. */
final class Populate implements Policy {

    private final Map<String, Site> worlds = new LinkedHashMap<>();

    private final PolicySpec.ForWorlds spec;

    private final Crew crew;

    private final Predicate<String> isThisShards;

    Populate(PolicySpec.ForWorlds spec, Crew crew, Predicate<String> isThisShards) {
        this.spec = spec;
        this.crew = crew;
        this.isThisShards = isThisShards;
    }

    @Override
    public void look() {
        this.worlds.values().forEach(Site::review);
        this.crew.listings.fetch(AsobiPlace.Kind.WORLD, this.spec.mode(), this::listed);
    }

    private void listed(Map<String, Listing> listings) {
        this.worlds.values().stream()
                .filter((world) -> !listings.containsKey(world.id))
                .forEach((ended) -> ended.company.counted(0, this.crew.now()));
        this.worlds.values().removeIf((world) -> world.held() == 0 && !listings.containsKey(world.id));
        listings.forEach((id, listing) -> {
            if (this.isThisShards.test(id)) {
                adjust(
                        this.worlds.computeIfAbsent(
                                id, (key) -> new Site(AsobiPlace.Kind.WORLD, id, this.crew, this.crew.now())),
                        listing);
            }
        });
    }

    private void adjust(Site world, Listing listing) {
        if (listing.seats() - this.spec.freeSeats() < 2) {
            this.crew.warnOnce(
                    "no seat",
                    "can never seat a bot: a world has %d seats, a person takes one, and free-seats is %d"
                            .formatted(listing.seats(), this.spec.freeSeats()));
        }
        if (!world.count(listing)) {
            return;
        }
        int others = listing.players() - world.present().size();
        int wanted = Seats.inWorld(
                listing.seats(),
                others,
                world.company.people(),
                world.held(),
                this.spec.perWorld(),
                this.spec.freeSeats());
        if (wanted > world.held()) {
            world.send(1, wanted - world.held(), (joined) -> world.served());
        } else {
            world.keep(wanted);
        }
    }
}
