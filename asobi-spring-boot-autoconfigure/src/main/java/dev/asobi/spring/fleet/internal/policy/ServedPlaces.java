package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The worlds or matches of one policy. The server does not announce that a person has left, and lists a head count
 * but no roster, so each place is polled until its people have gone.
 */
final class ServedPlaces {

    /** The server caches a listing for half a second. */
    private static final long MAX_LISTING_AGE = TimeUnit.MILLISECONDS.toNanos(600);

    /** About a minute's worth. */
    private static final int EMPTY_LISTINGS_BEFORE_HINT = 55;

    private final Map<String, ServedPlace> places = new LinkedHashMap<>();

    private final Policy policy;

    private final String mode;

    private int nextBot;

    private long lastRequested;

    private long lastAnswered;

    private boolean hasSeenMode;

    private int emptyListings;

    /** Whether a state of this mode has ever named another player, so that one which names no person means something. */
    private boolean statesNamePlayers;

    ServedPlaces(Policy policy, String mode) {
        this.policy = policy;
        this.mode = mode;
    }

    ServedPlace add(AsobiPlace.Kind kind, String id, long waitingSince) {
        return this.places.computeIfAbsent(id, (key) -> new ServedPlace(kind, id, this.policy, waitingSince));
    }

    /** Gives back the bots that are done. */
    void review() {
        this.places.values().forEach(ServedPlace::review);
    }

    /** Lists the mode, adds the places that are wanted, and hands over each place whose listing can be acted on. */
    void discover(AsobiPlace.Kind kind, Predicate<PlaceInfo> wanted, BiConsumer<ServedPlace, PlaceInfo> adjust) {
        list(kind, (listings, listedAfter) -> {
            if (!this.hasSeenMode && ++this.emptyListings == EMPTY_LISTINGS_BEFORE_HINT) {
                this.policy.info(
                        "has not seen that mode in any listing. Either nobody has played it yet, or its name is"
                                + " misspelt, or it needs listed = true in its script");
            }
            listings.values().stream().filter(wanted).forEach((place) -> add(kind, place.id(), this.policy.now()));
            countPeople(kind, listings, listedAfter).forEach(adjust);
        });
    }

    /** Counts the people again in the places that have the policy's bots, if any has. */
    void recount() {
        this.places.values().stream()
                .filter((place) -> place.held() > 0)
                .findFirst()
                .ifPresent((place) ->
                        list(place.kind, (listings, listedAfter) -> countPeople(place.kind, listings, listedAfter)));
    }

    /** Hands over the listings by id and the earliest time at which they were made, unless a later answer has come first. */
    private void list(AsobiPlace.Kind kind, BiConsumer<Map<String, PlaceInfo>, Long> then) {
        DefaultAsobiClient client = nextConnected();
        if (client == null) {
            return;
        }
        long listedAfter = this.policy.now() - MAX_LISTING_AGE;
        long request = ++this.lastRequested;
        ListFilter filter = ListFilter.mode(this.mode);
        CompletableFuture<Stream<PlaceInfo>> answer = (kind == AsobiPlace.Kind.WORLD)
                ? client.world()
                        .list(filter)
                        .thenApply((worlds) -> worlds.stream().map(PlaceInfo::of))
                : client.match()
                        .list(filter)
                        .thenApply((matches) -> matches.stream().map(PlaceInfo::of));
        this.policy.when(
                answer,
                (places) -> {
                    if (request > this.lastAnswered) {
                        this.lastAnswered = request;
                        Map<String, PlaceInfo> listings = new LinkedHashMap<>();
                        places.forEach((place) -> listings.put(place.id(), place));
                        this.hasSeenMode |= !listings.isEmpty();
                        then.accept(listings, listedAfter);
                    }
                },
                (failure) -> this.policy.warn("list its mode", failure));
    }

    /** Uses the fleet's sockets in turn, so that a dead one costs only one poll. */
    private @Nullable DefaultAsobiClient nextConnected() {
        List<Bot> bots = this.policy.bots();
        for (int tried = 0; tried < bots.size(); tried++) {
            this.nextBot = (this.nextBot + 1) % bots.size();
            if (bots.get(this.nextBot).isConnected()) {
                return bots.get(this.nextBot).client();
            }
        }
        return null;
    }

    /** Looks for the people of each place, and returns the places whose listing can be acted on. */
    private Map<ServedPlace, PlaceInfo> countPeople(
            AsobiPlace.Kind kind, Map<String, PlaceInfo> listings, long listedAfter) {
        Map<String, Integer> bots = listings.isEmpty() ? Map.of() : this.policy.localBots.count(kind);
        this.places.values().removeIf((place) -> place.held() == 0 && !listings.containsKey(place.id));
        Map<ServedPlace, PlaceInfo> counted = new LinkedHashMap<>();
        for (ServedPlace place : this.places.values()) {
            PlaceInfo listing = listings.get(place.id);
            if (listing != null) {
                if (place.count(Math.max(0, listing.players() - bots.getOrDefault(place.id, 0)), listedAfter)) {
                    counted.put(place, listing);
                }
            } else if (place.kind == AsobiPlace.Kind.WORLD) {
                place.tracker.counted(0, this.policy.now());
            } else if (!this.hasSeenMode) {
                // A match of a listed mode that is missing from the listing is only new or paused.
                checkUnlisted(place);
            }
        }
        return counted;
    }

    /** Finds out whether the people have left a match that no listing counts, from its state and then from its roster. */
    private void checkUnlisted(ServedPlace match) {
        List<Bot> bots = match.present();
        List<MatchState> states = states(bots);
        if (states.isEmpty()) {
            return;
        }
        Set<String> shown = ids(states);
        this.statesNamePlayers |= match.tracker.isAmong(shown)
                || ids(states.subList(0, 1)).stream()
                                .filter(this.policy.localBots::isLocal)
                                .count()
                        > 1;
        if (match.tracker.people() == 0 || !match.tracker.shouldAsk(shown, this.policy.now())) {
            return;
        }
        if (this.statesNamePlayers) {
            askForRoster(match, bots);
        } else {
            match.tracker.askLater();
            this.policy.warnOnce(
                    "blind",
                    "cannot tell when people leave, since the mode is not listed and its state has not named them."
                            + " Its bots stay until the match ends. Set listed = true in the mode's script");
        }
    }

    /**  A full match, which nobody can have left, refuses before its script hears of it. */
    private void askForRoster(ServedPlace match, List<Bot> bots) {
        this.policy.when(
                match.rejoin(bots),
                (answer) -> {
                    match.roster(answer.roster());
                    match.tracker.answered(ids(states(match.present())), this.policy.now());
                    match.review();
                },
                (failure) -> {
                    if (ServedPlace.reason(failure).equals("match_full")) {
                        match.tracker.askLater();
                    } else {
                        match.tracker.believeState(this.policy.now());
                    }
                    match.review();
                });
    }

    private static List<MatchState> states(List<Bot> bots) {
        return bots.stream()
                .flatMap((bot) -> bot.client().match().state().stream())
                .toList();
    }

    private static Set<String> ids(List<MatchState> states) {
        return states.stream()
                .flatMap((state) -> state.entities().stream())
                .map(GameEntity::id)
                .collect(Collectors.toSet());
    }
}
