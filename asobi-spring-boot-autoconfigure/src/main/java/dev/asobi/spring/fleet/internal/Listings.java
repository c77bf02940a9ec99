package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lists a mode's worlds or matches, on each of the fleet's sockets in turn, so that one dead socket costs one look. */
final class Listings {

    /** The server caches a listing for half a second. */
    private static final long CACHED = TimeUnit.MILLISECONDS.toNanos(600);

    /** About a minute's worth. */
    private static final int EMPTY_ANSWERS_BEFORE_HINT = 55;

    private final PolicyContext context;

    private final Members members;

    private final BotPlaces botPlaces;

    private int turn;

    private long asked;

    private long answered;

    private boolean hasSeenMode;

    private int emptyAnswers;

    Listings(PolicyContext context, Members members, BotPlaces botPlaces) {
        this.context = context;
        this.members = members;
        this.botPlaces = botPlaces;
    }

    /** Hands over the listings by id, unless no socket works or a later answer has come first. */
    void fetch(AsobiPlace.Kind kind, String mode, Consumer<Map<String, Listing>> then) {
        DefaultAsobiClient client = nextConnected();
        if (client == null) {
            return;
        }
        long madeAfter = this.context.now() - CACHED;
        long number = ++this.asked;
        CompletableFuture<List<PlaceInfo>> answer = (kind == AsobiPlace.Kind.WORLD)
                ? client.world()
                        .list(ListFilter.mode(mode))
                        .thenApply(
                                (worlds) -> worlds.stream().map(PlaceInfo::of).toList())
                : client.match()
                        .list(ListFilter.mode(mode))
                        .thenApply(
                                (matches) -> matches.stream().map(PlaceInfo::of).toList());
        this.context.when(
                answer,
                (places) -> {
                    if (number > this.answered) {
                        this.answered = number;
                        this.hasSeenMode |= !places.isEmpty();
                        then.accept(read(kind, places, madeAfter));
                    }
                },
                (failure) -> this.context.warn("list its mode", failure));
    }

    /** Like {@link #fetch}, for a policy that can do nothing for a mode that is not listed. */
    void fetchListed(AsobiPlace.Kind kind, String mode, Consumer<Map<String, Listing>> then) {
        fetch(kind, mode, (listings) -> {
            if (!this.hasSeenMode && ++this.emptyAnswers == EMPTY_ANSWERS_BEFORE_HINT) {
                this.context.info(
                        "has not seen that mode in any listing. Either nobody has played it yet, or its name is"
                                + " misspelt, or it needs listed = true in its script");
            }
            then.accept(listings);
        });
    }

    /** Says whether any listing has had a world or match in it. */
    boolean hasSeenMode() {
        return this.hasSeenMode;
    }

    private Map<String, Listing> read(AsobiPlace.Kind kind, List<PlaceInfo> places, long madeAfter) {
        Map<String, Integer> bots = places.isEmpty() ? Map.of() : this.botPlaces.count(kind);
        Map<String, Listing> listings = new LinkedHashMap<>();
        for (PlaceInfo place : places) {
            listings.put(
                    place.id(),
                    new Listing(
                            place.players(),
                            place.seats(),
                            Math.max(0, place.players() - bots.getOrDefault(place.id(), 0)),
                            place.waiting(),
                            !this.botPlaces.hasChangedSince(place.id(), madeAfter)));
        }
        return listings;
    }

    private @Nullable DefaultAsobiClient nextConnected() {
        List<Bot> bots = this.members.bots();
        for (int tried = 0; tried < bots.size(); tried++) {
            this.turn = (this.turn + 1) % bots.size();
            if (bots.get(this.turn).isConnected()) {
                return bots.get(this.turn).client;
            }
        }
        return null;
    }
}
