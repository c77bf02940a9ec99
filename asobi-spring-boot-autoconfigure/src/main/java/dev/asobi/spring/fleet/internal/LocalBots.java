package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.support.internal.concurrent.Lane;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Who and where the bots of all this process's fleets are. The server lists only head counts, so the people are what
 * is left when these bots are taken away. Every policy runs on the one {@link #lane()}, so that two fleets never go
 * for one seat.
 */
public final class LocalBots {

    /** The server's own scripted bots have ids with this prefix. A player's id is a UUID. */
    private static final String LUA_BOT = "bot_";

    private static final long CHANGE_RETENTION = TimeUnit.MINUTES.toNanos(1);

    private final List<BotPool> fleets = new CopyOnWriteArrayList<>();

    /** When a policy's bot last came to each place or left it. */
    private final Map<String, Long> changes = new HashMap<>();

    /** The player ids of this process's bots, including those that have been retired. */
    private final Set<String> ids = ConcurrentHashMap.newKeySet();

    private final Queue<DefaultAsobiClient> unidentified = new ConcurrentLinkedQueue<>();

    private final Supplier<List<BotRecognizer>> recognizers;

    private final Lane lane;

    LocalBots(Supplier<List<BotRecognizer>> recognizers, ClientEnvironment environment) {
        this.recognizers = recognizers;
        // It needs no limit of its own: each bot and each policy has only a few tasks under way.
        this.lane = new Lane(
                "fleets", environment.workers().lanes(), Integer.MAX_VALUE, Long.MAX_VALUE, environment.scheduler());
    }

    void add(DefaultAsobiClient bot) {
        this.unidentified.add(bot);
    }

    public boolean isBot(String playerId) {
        return isLocal(playerId)
                || playerId.startsWith(LUA_BOT)
                || this.recognizers.get().stream().anyMatch((recognizer) -> recognizer.isBot(playerId));
    }

    public boolean isLocal(String playerId) {
        if (!this.ids.contains(playerId)) {
            identify();
        }
        return this.ids.contains(playerId);
    }

    /** Notes the ids of the bots that have signed in since the last call, and lets go of their clients. */
    void identify() {
        this.unidentified.removeIf((bot) -> {
            String id = bot.knownPlayerId();
            if (id != null) {
                this.ids.add(id);
            }
            return id != null || bot.isClosed();
        });
    }

    public Executor lane() {
        return this.lane;
    }

    void add(BotPool fleet) {
        this.fleets.add(fleet);
    }

    /** Counts the bots in each place of a kind, by its id. */
    public Map<String, Integer> count(AsobiPlace.Kind kind) {
        Map<String, Integer> counts = new HashMap<>();
        bots().forEach((bot) ->
                bot.place(kind).ifPresent((place) -> counts.merge(String.valueOf(place.id()), 1, Integer::sum)));
        return counts;
    }

    /** Returns the bots that have a ticket for a mode. */
    public List<Bot> queuedFor(String mode) {
        return bots().filter((bot) -> bot.place(AsobiPlace.Kind.QUEUE)
                        .filter((ticket) -> mode.equals(ticket.mode()))
                        .isPresent())
                .toList();
    }

    private Stream<Bot> bots() {
        return this.fleets.stream().flatMap((fleet) -> fleet.bots().stream());
    }

    /** Notes that a policy's bot is coming to a place or going from it, which outdates the server's count. */
    public void changed(String placeId, long now) {
        this.changes.values().removeIf((at) -> now - at > CHANGE_RETENTION);
        this.changes.put(placeId, now);
    }

    public boolean hasChangedSince(String placeId, long time) {
        Long at = this.changes.get(placeId);
        return at != null && at - time >= 0;
    }
}
