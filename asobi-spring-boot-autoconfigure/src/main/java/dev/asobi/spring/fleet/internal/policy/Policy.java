package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.BotPool;
import dev.asobi.spring.fleet.internal.FleetPolicy;
import dev.asobi.spring.fleet.internal.LocalBots;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.concurrent.Futures;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A running policy, which sends a fleet's idle bots to where the people are. It holds the bots that it has
 * at work, and the worlds or matches that they are in. The server announces neither who waits nor who has left, and lists
 * a head count but no roster, so the policy polls once a second.
 *
 * <p>Every step runs on the lane of {@link LocalBots}, so subclasses need no locks. The decisions are in {@link
 * BotsNeeded} and {@link PeopleTracker}.
 */
abstract class Policy<S extends PolicySpec> implements FleetPolicy.Running {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    /** The server caches a listing for half a second. */
    private static final long MAX_LISTING_AGE = TimeUnit.MILLISECONDS.toNanos(600);

    /** About a minute's worth. */
    private static final int EMPTY_LISTINGS_BEFORE_HINT = 55;

    private static final Log logger = LogFactory.getLog(AsobiFleet.class);

    final LocalBots localBots;

    final BotPool pool;

    /** For the ops API, whose calls block. */
    final Executor blocking;

    final S spec;

    private final ClientGroup fleet;

    private final AtomicBoolean reconcileScheduled = new AtomicBoolean();

    private final Scheduler clock;

    final ClientMeters.Policy meters;

    private final Map<String, ServedPlace> places = new LinkedHashMap<>();

    private int nextBot;

    private long lastRequested;

    private long lastAnswered;

    private boolean hasSeenMode;

    private int emptyListings;

    /** Whether a state of this mode has ever named another player, so that one which names no person means something. */
    private boolean statesNamePlayers;

    /** Set while it only watches the matches that its bots are finishing. */
    private volatile boolean stopping;

    private volatile boolean stopped;

    private volatile @Nullable Future<?> timer;

    Policy(S spec, FleetPolicy.Context fleet) {
        this.spec = spec;
        this.fleet = fleet.group();
        this.pool = fleet.pool();
        this.localBots = fleet.localBots();
        this.clock = fleet.environment().scheduler();
        this.blocking = fleet.environment().workers().calls();

        this.meters = this.fleet.meters().policy(spec.name());
    }

    /** Asks the server how things stand, and acts on the answer. */
    abstract void reconcile();

    /** Removes the listeners that it has given to bots. */
    void unsubscribe() {}

    /** Says whether a bot is in a match, which it finishes when the policy stops. */
    boolean isPlaying(Bot bot) {
        return !bot.client().whenMatchOver().isDone();
    }

    /** Starts polling. */
    final Policy<S> start() {
        this.pool.reclaim();
        this.timer = this.clock.repeat(this::scheduleReconcile, INTERVAL, INTERVAL);
        return this;
    }

    @Override
    public final void stop() {
        this.stopping = true;
        // At once, so that no ticket is left on the server when the sockets close.
        this.pool.giveBack(
                this,
                this.pool.bots().stream()
                        .filter((bot) -> bot.isHeldBy(this) && !isPlaying(bot))
                        .toList());
        if (this.pool.bots().stream().noneMatch((bot) -> bot.isHeldBy(this))) {
            this.stopped = true;
            Objects.requireNonNull(this.timer).cancel(false);
            this.localBots.lane().execute(this::unsubscribe);
        }
    }

    private void scheduleReconcile() {
        if (this.reconcileScheduled.compareAndSet(false, true)) {
            run(() -> {
                this.reconcileScheduled.set(false);
                if (this.stopping) {
                    reviewPlaces();
                    recount();
                    stop();
                } else {
                    reconcile();
                }
            });
        }
    }

    long now() {
        return this.clock.nanoTime();
    }

    /** Takes bots as {@link BotPool#take} does, but none while it is stopping. */
    List<Bot> take(int min, int max, boolean toJoin, Predicate<Bot> eligible) {
        return this.stopping ? List.of() : this.pool.take(this, min, max, toJoin, eligible);
    }

    void giveBack(Bot bot) {
        this.pool.giveBack(this, List.of(bot));
    }

    ServedPlace place(AsobiPlace.Kind kind, String id, long waitingSince) {
        return this.places.computeIfAbsent(id, (key) -> new ServedPlace(kind, id, this, waitingSince));
    }

    /** Gives back the bots that are done. */
    void reviewPlaces() {
        this.places.values().forEach(ServedPlace::review);
    }

    /** Lists the mode, adds the places that are wanted, and hands over each place whose listing can be acted on. */
    void discover(AsobiPlace.Kind kind, Predicate<PlaceInfo> wanted, BiConsumer<ServedPlace, PlaceInfo> adjust) {
        list(kind, (listings, listedAfter) -> {
            if (!this.hasSeenMode && ++this.emptyListings == EMPTY_LISTINGS_BEFORE_HINT) {
                info("has not seen that mode in any listing. Either nobody has played it yet, or its name is"
                        + " misspelt, or it needs listed = true in its script");
            }
            listings.values().stream().filter(wanted).forEach((place) -> place(kind, place.id(), now()));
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
        long listedAfter = now() - MAX_LISTING_AGE;
        long request = ++this.lastRequested;
        ListFilter filter = ListFilter.mode(this.spec.mode());
        CompletableFuture<Stream<PlaceInfo>> answer = (kind == AsobiPlace.Kind.WORLD)
                ? client.world()
                        .list(filter)
                        .thenApply((worlds) -> worlds.stream().map(PlaceInfo::of))
                : client.match()
                        .list(filter)
                        .thenApply((matches) -> matches.stream().map(PlaceInfo::of));
        when(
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
                (failure) -> warn("list its mode", failure));
    }

    /** Uses the fleet's sockets in turn, so that a dead one costs only one poll. */
    private @Nullable DefaultAsobiClient nextConnected() {
        List<Bot> bots = this.pool.bots();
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
        Map<String, Integer> bots = listings.isEmpty() ? Map.of() : this.localBots.count(kind);
        this.places.values().removeIf((place) -> place.held() == 0 && !listings.containsKey(place.id));
        Map<ServedPlace, PlaceInfo> counted = new LinkedHashMap<>();
        for (ServedPlace place : this.places.values()) {
            PlaceInfo listing = listings.get(place.id);
            if (listing != null) {
                if (place.count(Math.max(0, listing.players() - bots.getOrDefault(place.id, 0)), listedAfter)) {
                    counted.put(place, listing);
                }
            } else if (place.kind == AsobiPlace.Kind.WORLD) {
                place.tracker.counted(0, now());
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
                                .filter(this.localBots::isLocal)
                                .count()
                        > 1;
        if (match.tracker.people() == 0 || !match.tracker.shouldAsk(shown, now())) {
            return;
        }
        if (this.statesNamePlayers) {
            askForRoster(match, bots);
        } else {
            match.tracker.askLater();
            warnOnce(
                    "blind",
                    "cannot tell when people leave, since the mode is not listed and its state has not named them."
                            + " Its bots stay until the match ends. Set listed = true in the mode's script");
        }
    }

    /**  A full match, which nobody can have left, refuses before its script hears of it. */
    private void askForRoster(ServedPlace match, List<Bot> bots) {
        when(
                match.rejoin(bots),
                (answer) -> {
                    match.roster(answer.roster());
                    match.tracker.answered(ids(states(match.present())), now());
                    match.review();
                },
                (failure) -> {
                    if (ServedPlace.reason(failure).equals("match_full")) {
                        match.tracker.askLater();
                    } else {
                        match.tracker.believeState(now());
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

    /** Runs a step of the policy on its lane, unless it has stopped by then. */
    void run(Runnable step) {
        this.localBots.lane().execute(() -> {
            try {
                if (!this.stopped) {
                    step.run();
                }
            } catch (RuntimeException ex) {
                this.fleet.log().error(this.spec.name(), () -> this + " failed, and carries on", ex);
            }
        });
    }

    /** Continues on the policy's lane once a future completes. */
    <T> void when(CompletableFuture<T> future, Consumer<T> succeeded, Consumer<Throwable> failed) {
        future.whenComplete((value, failure) -> run(() -> {
            if (failure == null) {
                succeeded.accept(value);
            } else {
                failed.accept(Futures.unwrap(failure));
            }
        }));
    }

    void unmet(int people) {
        if (this.stopping) {
            return;
        }
        this.meters.unmet(people);
        warn("too few", "has too few idle bots for the people who want them. Raise the fleet's size");
    }

    /** Warns that something could not be done, unless for a lost connection, which the clients report themselves. */
    void warn(String attempt, Throwable failure) {
        if (!(failure instanceof AsobiConnectionException)) {
            warn(attempt, "could not %s. %s".formatted(attempt, failure.getMessage()));
        }
    }

    void warn(String kind, String text) {
        this.fleet.log().warn(this.spec.name() + " " + kind, () -> this + " " + text);
    }

    void info(String text) {
        logger.info(this.fleet.log().prefix() + this + " " + text);
    }

    void warnOnce(String kind, String text) {
        this.fleet.log().warnOnce(this.spec.name() + " " + kind, () -> this + " " + text);
    }

    @Override
    public String toString() {
        return "Fleet %s (%s %s)".formatted(this.fleet.name(), this.spec.name(), LogText.of(this.spec.mode()));
    }
}
