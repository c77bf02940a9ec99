package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The worlds or matches of one policy. It watches each until its people have gone, which the server does not announce. */
final class ServedPlaces {

    private final Map<String, ServedPlace> places = new LinkedHashMap<>();

    private final PolicyContext context;

    private final UnlistedMatches unlisted;

    ServedPlaces(PolicyContext context) {
        this.context = context;
        this.unlisted = new UnlistedMatches(context);
    }

    ServedPlace add(AsobiPlace.Kind kind, String id, long waitingSince) {
        return this.places.computeIfAbsent(id, (key) -> new ServedPlace(kind, id, this.context, waitingSince));
    }

    /** Gives back the bots that are done. */
    void review() {
        this.places.values().forEach(ServedPlace::review);
    }

    /** Returns the kind of place that the policy's bots are in, if it has any at work. */
    Optional<AsobiPlace.Kind> kindInUse() {
        return this.places.values().stream()
                .filter((place) -> place.held() > 0)
                .map((place) -> place.kind)
                .findFirst();
    }

    /** Looks for the people of each place, and returns the places whose listing can be acted on. */
    Map<ServedPlace, Listing> update(Map<String, Listing> listings) {
        this.places.values().removeIf((place) -> place.held() == 0 && !listings.containsKey(place.id));
        Map<ServedPlace, Listing> counted = new LinkedHashMap<>();
        for (ServedPlace place : this.places.values()) {
            Listing listing = listings.get(place.id);
            if (listing != null) {
                if (place.count(listing)) {
                    counted.put(place, listing);
                }
            } else if (place.kind == AsobiPlace.Kind.WORLD) {
                place.tracker.counted(0, this.context.now());
            } else if (!this.context.listings.hasSeenMode()) {
                // A match of a listed mode that is missing from the listing is only new or paused.
                this.unlisted.check(place);
            }
        }
        return counted;
    }
}
