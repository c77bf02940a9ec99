package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.LocalBots;
import dev.asobi.spring.protocol.AsobiException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A world or match that a policy looks after, and the bots that it has sent there. */
final class ServedPlace {

    /** How long a bot that lost its socket keeps its seat from another. */
    private static final long MAX_ABSENCE = TimeUnit.SECONDS.toNanos(15);

    /** Each refusal costs a bot one of its joins. */
    private static final long REFUSAL_BACKOFF = TimeUnit.SECONDS.toNanos(30);

    final AsobiPlace.Kind kind;

    final String id;

    final PeopleTracker tracker = new PeopleTracker();

    /** Each bot, and when it was last seen here. */
    private final Map<Bot, Long> bots = new LinkedHashMap<>();

    /** The adopted bots that another process still acts for. A listing counts them with the people. */
    private final Set<Bot> switching = new HashSet<>();

    private final Policy<?> policy;

    private int joining;

    private long retryAt;

    /** Since when the people here have been without bots. */
    private long waitingSince;

    private boolean served;

    private boolean unmet;

    ServedPlace(AsobiPlace.Kind kind, String id, Policy<?> policy, long waitingSince) {
        this.kind = kind;
        this.id = id;
        this.policy = policy;
        this.waitingSince = waitingSince;
        this.retryAt = policy.now();
    }

    int held() {
        return this.bots.size();
    }

    List<Bot> present() {
        return this.bots.keySet().stream().filter((bot) -> bot.isAt(this.id)).toList();
    }

    boolean isJoining() {
        this.switching.removeIf((bot) ->
                bot.client().isActive() || bot.client().state() == AsobiState.FAILED || !bot.isHeldBy(this.policy));
        return this.joining > 0 || !this.switching.isEmpty();
    }

    long waited() {
        return this.policy.now() - this.waitingSince;
    }

    /** Gives back the bots that are out of the place for good, and all of them once the people have gone. */
    void review() {
        long now = this.policy.now();
        if (isJoining()) {
            return;
        }
        for (Bot bot : List.copyOf(this.bots.keySet())) {
            if (bot.isAt(this.id)) {
                this.bots.put(bot, now);
            }
            boolean out = bot.client().commitments().stream().noneMatch((place) -> this.id.equals(place.id()));
            if (out
                    || !bot.isHeldBy(this.policy)
                    || now - this.bots.getOrDefault(bot, now) > MAX_ABSENCE
                    || this.tracker.isGone(now)) {
                giveBack(bot);
            }
        }
    }

    /**
     * Takes a listing's count of the players who are not this process's bots, and returns whether it can be acted on. It
     * cannot if a bot has come or gone since it was made.
     */
    boolean count(int others, long listedAfter) {
        if (this.policy.localBots.hasChangedSince(this.id, listedAfter) || isJoining()) {
            return false;
        }
        int before = this.tracker.people();
        this.tracker.counted(others, this.policy.now());
        if (before == 0 && this.bots.isEmpty()) {
            this.waitingSince = this.policy.now();
            this.served = false;
            this.unmet = false;
        }
        review();
        return true;
    }

    void roster(List<String> players) {
        LocalBots known = this.policy.localBots;
        Set<String> people =
                players.stream().filter((player) -> !known.isBot(player)).collect(Collectors.toSet());
        long others =
                players.stream().filter((player) -> !known.isLocal(player)).count();
        this.tracker.roster(people, (int) others - people.size(), this.policy.now());
    }

    /** Notes a bot that is here, or on its way. */
    void seat(Bot bot) {
        this.bots.put(bot, this.policy.now());
        this.policy.localBots.changed(this.id, this.policy.now());
    }

    /** Notes a bot that another process has left here. */
    void adopt(Bot bot) {
        seat(bot);
        this.switching.add(bot);
        this.served = true;
    }

    /** Sends from {@code min} to {@code max} bots, or none, and hands over the answer to each join that is admitted. */
    void send(int min, int max, Consumer<PlaceInfo> admitted) {
        if (this.policy.now() - this.retryAt < 0) {
            return;
        }
        List<Bot> taken = this.policy.take(min, max, true, (bot) -> true);
        if (taken.size() < max && !this.unmet) {
            this.unmet = true;
            this.policy.unmet(this.tracker.people());
        }
        for (Bot bot : taken) {
            seat(bot);
            this.joining++;
            this.policy.when(
                    join(bot),
                    (place) -> {
                        this.joining--;
                        seat(bot);
                        roster(place.roster());
                        admitted.accept(place);
                    },
                    (failure) -> {
                        this.joining--;
                        refused(bot, failure);
                    });
        }
    }

    private CompletableFuture<PlaceInfo> join(Bot bot) {
        return (this.kind == AsobiPlace.Kind.WORLD)
                ? bot.client().world().join(this.id, bot.ctx()).thenApply(PlaceInfo::of)
                : bot.client().match().join(this.id, bot.ctx()).thenApply(PlaceInfo::of);
    }

    private void refused(Bot bot, Throwable failure) {
        switch (reason(failure)) {
            case "join_rate_limited", "already_in_world" -> this.policy.pool.coolDown(bot);
            case "join_refused", "match_locked" -> {
                this.retryAt = this.policy.now() + REFUSAL_BACKOFF;
                this.policy.warn("get past the game's script, which may want a join.ctx", failure);
            }
            case "world_full", "match_full", "world_not_found", "match_not_found", "not_in_match" -> {}
            default -> this.policy.warn("join", failure);
        }
        giveBack(bot);
    }

    static String reason(Throwable failure) {
        return (failure instanceof AsobiException refusal) ? refusal.reason() : "";
    }

    boolean isServed() {
        return this.served;
    }

    /** Counts the people here as served, once. */
    void served() {
        if (!this.served && this.tracker.people() > 0) {
            this.served = true;
            this.policy.meters.served(this.tracker.people(), waited());
        }
    }

    /** Gives back all but so many bots, the latest first. */
    void keepAtMost(int count) {
        this.bots.keySet().stream().skip(count).toList().forEach(this::giveBack);
    }

    private void giveBack(Bot bot) {
        this.bots.remove(bot);
        this.policy.giveBack(bot);
        this.policy.localBots.changed(this.id, this.policy.now());
    }

    /** Joins again with the bot that has the most joins left, which is the only way to get a roster. */
    CompletableFuture<PlaceInfo> rejoin(List<Bot> present) {
        return join(Collections.max(
                present, Comparator.comparingInt((bot) -> bot.client().joinsLeft())));
    }
}
