package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.support.internal.concurrent.Lane;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Where the bots of all this process's fleets are. The server gives only head counts, so people are what is left when
 * these are taken away. Every policy runs on this one lane, so that two fleets never go for one seat.
 */
final class BotPlaces {

    private static final long REMEMBERED = TimeUnit.MINUTES.toNanos(1);

    private final List<Members> fleets = new CopyOnWriteArrayList<>();

    private final Map<String, Long> changes = new HashMap<>();

    private final KnownBots known;

    private final Lane lane;

    BotPlaces(KnownBots known, ClientEnvironment environment) {
        this.known = known;
        // It needs no limit of its own: each bot and each policy has only a few tasks under way.
        this.lane = new Lane(
                "fleets", environment.workers().lanes(), Integer.MAX_VALUE, Long.MAX_VALUE, environment.scheduler());
    }

    KnownBots known() {
        return this.known;
    }

    Executor lane() {
        return this.lane;
    }

    void add(Members fleet) {
        this.fleets.add(fleet);
    }

    /** Counts the bots in each place of a kind, by its id. */
    Map<String, Integer> count(AsobiPlace.Kind kind) {
        Map<String, Integer> counts = new HashMap<>();
        for (Members fleet : this.fleets) {
            for (Bot bot : fleet.bots()) {
                AsobiPlace place = bot.client.status().place();
                if (place != null && place.kind() == kind) {
                    counts.merge(String.valueOf(place.id()), 1, Integer::sum);
                }
            }
        }
        return counts;
    }

    /** Returns the bots that have a ticket for a mode. */
    List<Bot> queuedFor(String mode) {
        return this.fleets.stream()
                .flatMap((fleet) -> fleet.bots().stream())
                .filter((bot) -> {
                    AsobiPlace place = bot.client.status().place();
                    return place != null && place.kind() == AsobiPlace.Kind.QUEUE && mode.equals(place.mode());
                })
                .toList();
    }

    /** Notes that a policy's bot is coming to a place or going from it, which outdates the server's count. */
    void changed(String placeId, long now) {
        this.changes.values().removeIf((at) -> now - at > REMEMBERED);
        this.changes.put(placeId, now);
    }

    boolean hasChangedSince(String placeId, long time) {
        Long at = this.changes.get(placeId);
        return at != null && at - time >= 0;
    }
}
