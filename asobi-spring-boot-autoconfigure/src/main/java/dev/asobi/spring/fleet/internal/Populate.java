package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import java.util.Map;
import java.util.function.Predicate;

/** Keeps bots in each listed world that has a person in it, and leaves seats free. */
final class Populate implements Policy {

    private final ServedPlaces worlds;

    private final PolicySpec.ForWorlds spec;

    private final PolicyContext context;

    private final Predicate<String> isThisShards;

    Populate(PolicySpec.ForWorlds spec, PolicyContext context, Predicate<String> isThisShards) {
        this.worlds = new ServedPlaces(context);
        this.spec = spec;
        this.context = context;
        this.isThisShards = isThisShards;
    }

    @Override
    public void look() {
        this.worlds.review();
        this.context.listings.fetchListed(AsobiPlace.Kind.WORLD, this.spec.mode(), this::listed);
    }

    private void listed(Map<String, Listing> listings) {
        listings.keySet().stream()
                .filter(this.isThisShards)
                .forEach((id) -> this.worlds.add(AsobiPlace.Kind.WORLD, id, this.context.now()));
        this.worlds.update(listings).forEach(this::adjust);
    }

    private void adjust(ServedPlace world, Listing listing) {
        if (listing.seats() - this.spec.freeSeats() < 2) {
            this.context.warnOnce(
                    "no seat",
                    "can never seat a bot: a world has %d seats, a person takes one, and free-seats is %d"
                            .formatted(listing.seats(), this.spec.freeSeats()));
        }

        int others = listing.players() - world.present().size();
        int wanted = BotsNeeded.inWorld(
                listing.seats(),
                others,
                world.tracker.people(),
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
