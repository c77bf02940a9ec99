package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.FleetPolicy;
import dev.asobi.spring.fleet.internal.FleetSpec;
import java.util.HashMap;
import java.util.Map;

/** Keeps bots in each listed world that has a person in it, and leaves seats free. */
final class Populate extends Policy<PolicySpec.ForWorlds> {

    private final FleetSpec fleetSpec;

    Populate(PolicySpec.ForWorlds spec, FleetPolicy.Context fleet) {
        super(spec, fleet);

        this.fleetSpec = fleet.spec();
    }

    @Override
    void reconcile() {
        reviewPlaces();
        discover(AsobiPlace.Kind.WORLD, (world) -> this.fleetSpec.serves(world.id()), this::adjust);
    }

    @Override
    public Map<Bot, String> handOver() {
        Map<Bot, String> seats = new HashMap<>();
        for (Bot bot : this.pool.bots()) {
            for (AsobiPlace place : bot.client().commitments()) {
                String id = place.id();
                if (place.kind() == AsobiPlace.Kind.WORLD && id != null && this.pool.release(this, bot)) {
                    seats.put(bot, id);
                }
            }
        }
        return seats;
    }

    @Override
    public void adopt(Bot bot, String worldId) {
        if (this.pool.adopt(this, bot)) {
            run(() -> place(AsobiPlace.Kind.WORLD, worldId, now()).adopt(bot));
        }
    }

    private void adjust(ServedPlace world, PlaceInfo listing) {
        if (listing.seats() - this.spec.freeSeats() < 2) {
            warnOnce(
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
            world.keepAtMost(wanted);
        }
    }
}
