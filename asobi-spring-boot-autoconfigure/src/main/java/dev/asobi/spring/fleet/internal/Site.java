package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.protocol.AsobiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A world or match that a policy looks after, and the bots that it has sent there. */
final class Site {

    /** How long a bot that lost its socket keeps its seat from another. */
    private static final long LONGEST_ABSENCE = TimeUnit.SECONDS.toNanos(15);

    /** Each refusal costs a bot one of its joins. */
    private static final long AFTER_REFUSAL = TimeUnit.SECONDS.toNanos(30);

    final AsobiPlace.Kind kind;

    final String id;

    final Company company = new Company();

    /** Each bot, and when it was last seen here. */
    private final Map<Bot, Long> bots = new LinkedHashMap<>();

    private final Crew crew;

    private int joining;

    private long retryAt;

    /** Since when the people here have been without bots. */
    private long waitingSince;

    private boolean served;

    private boolean unmet;

    Site(AsobiPlace.Kind kind, String id, Crew crew, long waitingSince) {
        this.kind = kind;
        this.id = id;
        this.crew = crew;
        this.waitingSince = waitingSince;
        this.retryAt = crew.now();
    }

    int held() {
        return this.bots.size();
    }

    List<Bot> present() {
        return this.bots.keySet().stream().filter((bot) -> bot.isAt(this.id)).toList();
    }

    boolean isJoining() {
        return this.joining > 0;
    }

    long waited() {
        return this.crew.now() - this.waitingSince;
    }

    /** Gives back the bots that are out of the place for good, and all of them once the people have gone. */
    void review() {
        long now = this.crew.now();
        if (isJoining()) {
            return;
        }
        for (Bot bot : List.copyOf(this.bots.keySet())) {
            if (bot.isAt(this.id)) {
                this.bots.put(bot, now);
            }
            boolean out = bot.client.commitments().stream().noneMatch((place) -> this.id.equals(place.id()));
            if (out
                    || !this.crew.has(bot)
                    || now - this.bots.getOrDefault(bot, now) > LONGEST_ABSENCE
                    || this.company.isGone(now)) {
                giveBack(bot);
            }
        }
    }

    /** Takes a listing, and returns whether it can be acted on. */
    boolean count(Listing listing) {
        if (!listing.current() || isJoining()) {
            return false;
        }
        int before = this.company.people();
        this.company.counted(listing.strangers(), this.crew.now());
        if (before == 0 && this.bots.isEmpty()) {
            this.waitingSince = this.crew.now();
            this.served = false;
            this.unmet = false;
        }
        review();
        return true;
    }

    void roster(List<String> players) {
        KnownBots known = this.crew.census.known();
        Set<String> people =
                players.stream().filter((player) -> !known.isBot(player)).collect(Collectors.toSet());
        long strangers =
                players.stream().filter((player) -> !known.isLocal(player)).count();
        this.company.roster(people, (int) strangers - people.size(), this.crew.now());
    }

    /** Notes a bot that is here, or on its way. */
    void seat(Bot bot) {
        this.bots.put(bot, this.crew.now());
        this.crew.census.changed(this.id, this.crew.now());
    }

    /** Sends from the least to the most bots, or none, and hands over the answer to each join that is admitted. */
    void send(int least, int most, Consumer<Headcount> admitted) {
        if (this.crew.now() - this.retryAt < 0) {
            return;
        }
        List<Bot> taken = this.crew.take(least, most, true);
        if (taken.size() < most && !this.unmet) {
            this.unmet = true;
            this.crew.unmet(this.company.people());
        }
        for (Bot bot : taken) {
            seat(bot);
            this.joining++;
            this.crew.when(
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

    CompletableFuture<Headcount> join(Bot bot) {
        return (this.kind == AsobiPlace.Kind.WORLD)
                ? bot.client.world().join(this.id, bot.ctx()).thenApply(Headcount::of)
                : bot.client.match().join(this.id, bot.ctx()).thenApply(Headcount::of);
    }

    private void refused(Bot bot, Throwable failure) {
        switch (reason(failure)) {
            case "join_rate_limited", "already_in_world" -> this.crew.rest(bot);
            case "join_refused", "match_locked" -> {
                this.retryAt = this.crew.now() + AFTER_REFUSAL;
                this.crew.warn("get past the game's script, which may want a join.ctx", failure);
            }
            case "world_full", "match_full", "world_not_found", "match_not_found", "not_in_match" -> {}
            default -> this.crew.warn("join", failure);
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
        if (!this.served && this.company.people() > 0) {
            this.served = true;
            this.crew.served(this.company.people(), waited());
        }
    }

    /** Gives back all but so many bots, the latest first. */
    void keep(int count) {
        this.bots.keySet().stream().skip(count).toList().forEach(this::giveBack);
    }

    private void giveBack(Bot bot) {
        this.bots.remove(bot);
        this.crew.giveBack(bot);
        this.crew.census.changed(this.id, this.crew.now());
    }
}
