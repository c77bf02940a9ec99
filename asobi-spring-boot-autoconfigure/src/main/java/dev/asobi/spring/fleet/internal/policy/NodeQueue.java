package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.BotPool;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.ModeQueue;
import dev.asobi.spring.ops.QueueTotals;
import dev.asobi.spring.protocol.Matched;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes just enough tickets for the people who have waited too long in one node's queue for a mode. */
final class NodeQueue {

    /** How long a bot may be out of the queue before it is given back. A match can cross its cancellation. */
    private static final long MAX_ABSENCE = TimeUnit.MILLISECONDS.toNanos(1500);

    /** How much later than it was sent a ticket may seem to have entered the queue. */
    private static final long QUEUEING_DELAY = TimeUnit.SECONDS.toNanos(1);

    private final Map<Bot, Ticket> tickets = new LinkedHashMap<>();

    /** The tickets of bots that lost their sockets. The server keeps them in the queue, where they look like people's. */
    private final Map<Bot, Ticket> stranded = new HashMap<>();

    private final QueueBackfill policy;

    private final InactiveMatches inactive;

    /** The operator's calls that reach this node, or {@code null} while no way there is known. */
    @Nullable
    AsobiOps ops;

    /** Whether a bot of this fleet has been found on the node. Until then its queue is not read. */
    boolean hasOwnBots;

    private int matchSize;

    /** When the policy's tickets last changed, which outdates any earlier count. */
    private long changedAt;

    private long waitingSince;

    private boolean sampling;

    private boolean unmet;

    NodeQueue(QueueBackfill policy) {

        this.policy = policy;

        this.inactive = new InactiveMatches(policy);
        this.changedAt = policy.now() - TimeUnit.MINUTES.toNanos(1);
    }

    void reconcile() {
        List.copyOf(this.tickets.values()).forEach(this::review);
        this.inactive.reconcile();
        AsobiOps ops = this.ops;
        if (ops != null && this.hasOwnBots && !this.sampling) {
            this.sampling = true;
            this.policy.when(
                    CompletableFuture.supplyAsync(() -> sample(ops), this.policy.blocking),
                    (sample) -> {
                        this.sampling = false;
                        sampled(sample);
                    },
                    (failure) -> {
                        this.sampling = false;
                        // A refusal makes the calls drop their cookies, after which they could reach any node.
                        this.ops = null;
                        this.policy.warn(QueueBackfill.READ_QUEUE, failure);
                    });
        }
    }

    boolean hasBotsAtWork() {
        return !this.tickets.isEmpty() || !this.inactive.isEmpty();
    }

    void unsubscribe() {
        this.inactive.unsubscribe();
    }

    private void review(Ticket ticket) {
        if (ticket.isQueued() && !ticket.withdrawn) {
            ticket.seenAt = this.policy.now();
        }
        if (!ticket.bot.isHeldBy(this.policy) || this.policy.now() - ticket.seenAt > MAX_ABSENCE) {
            giveBack(ticket);
        }
    }

    /** The server counts once in each of its ticks, and only the totals say how long ago that was. */
    private Sample sample(AsobiOps ops) {
        long asked = this.policy.now();
        QueueTotals totals = ops.matchmakerTotals();
        long countedAfter = asked - TimeUnit.MILLISECONDS.toNanos(Objects.requireNonNullElse(totals.ageMs(), 0L));
        Stream<ModeQueue> queues = (totals.waiting() > 0) ? ops.matchmakerQueues().stream() : Stream.empty();
        return queues.filter((queue) -> queue.mode().equals(this.policy.spec.mode()))
                .findFirst()
                .map((queue) -> new Sample(
                        queue.waiting(),
                        this.policy.now() - TimeUnit.MILLISECONDS.toNanos(queue.oldestWaitMs()),
                        countedAfter))
                .orElse(new Sample(0, asked, countedAfter));
    }

    private void sampled(Sample sample) {
        List<Ticket> held = held();
        reviewStranded(sample);
        if (sample.countedAfter() - this.changedAt < 0 || !held.stream().allMatch(Ticket::isQueued)) {
            return;
        }
        int bots = (sample.waiting() > 0)
                ? (int) this.policy.localBots.queuedFor(this.policy.spec.mode()).stream()
                        .filter((bot) -> isHere(bot) || this.policy.queueOf(bot) == null)
                        .count()
                : 0;
        this.waitingSince = sample.oldestSince();
        adjust(new Count(sample.waiting() - held.size(), sample.waiting() - bots - this.stranded.size(), held.size()));
    }

    /** Forgets the tickets that have left the queue, and those that the pool is about to cancel on a new socket. */
    private void reviewStranded(Sample sample) {
        this.stranded.values().removeIf((ticket) -> sample.hasNoTicketFrom(ticket.sentAt + QUEUEING_DELAY));
        if (this.stranded.keySet().removeIf(Bot::isConnected)) {
            this.changedAt = this.policy.now() + BotPool.INTERVAL.toNanos();
        }
    }

    private boolean isHere(Bot bot) {
        return this.policy.queueOf(bot) == this;
    }

    private List<Ticket> held() {
        return this.tickets.values().stream()
                .filter((ticket) -> !ticket.withdrawn)
                .toList();
    }

    private void adjust(Count count) {
        List<Ticket> held = held();
        boolean overdue = this.policy.now() - this.waitingSince
                >= this.policy.spec.after().toNanos();
        int missing =
                BotsNeeded.inQueue(count.others(), count.people(), count.held(), this.matchSize, overdue) - held.size();
        List<Bot> taken = (missing > 0) ? this.policy.take(missing, missing, false, this::isHere) : List.of();
        taken.forEach((bot) -> queue(bot, count));
        boolean unmet = taken.size() < missing;
        if (unmet && !this.unmet) {
            this.policy.unmet(count.people());
        }
        this.unmet = unmet;
        if (unmet) {
            this.inactive.takeBack(missing - this.policy.pool.idleCount(this::isHere));
        }
        // Too few for a match would only be kept from other work.
        boolean tooFew = unmet && count.others() + held.size() < this.matchSize;
        held.stream().skip(tooFew ? 0 : held.size() + Math.min(0, missing)).forEach(this::withdraw);
    }

    private void queue(Bot bot, Count count) {
        // A future and no listener, since the bot's own code may be holding its lane.
        Ticket ticket = new Ticket(bot, bot.client().next("match.matched", Matched.class), this.policy.now());
        this.tickets.put(bot, ticket);
        this.policy.when(ticket.matched, (matched) -> matched(ticket, matched), (failure) -> giveBack(ticket));
        this.changedAt = this.policy.now();
        this.policy.when(
                bot.client().match().queue(this.policy.spec.mode(), this.policy.spec.properties()),
                (queued) -> {
                    this.changedAt = this.policy.now();
                    int known = this.matchSize;
                    // A mode that names no size is matched in pairs.
                    this.matchSize = Objects.requireNonNullElse(queued.playersNeeded(), 2);
                    if (this.matchSize != known && held().contains(ticket)) {
                        adjust(count);
                    }
                },
                (failure) -> {
                    this.policy.warn("take a ticket", failure);
                    giveBack(ticket);
                });
    }

    private void withdraw(Ticket ticket) {
        ticket.withdrawn = true;
        ticket.seenAt = this.policy.now();
        this.changedAt = this.policy.now();
        this.policy.when(ticket.bot.client().match().cancel(), (cancelled) -> giveBack(ticket), (failure) -> {
            // It has been matched after all, or its socket has gone. Either is heard of soon.
        });
    }

    private void matched(Ticket ticket, Matched matched) {
        if (forget(ticket)) {
            // The server names the mode only when a world backs it.
            ServedPlace match = this.policy.place(
                    (matched.mode() != null) ? AsobiPlace.Kind.WORLD : AsobiPlace.Kind.MATCH,
                    matched.matchId(),
                    this.waitingSince);
            match.seat(ticket.bot);
            match.roster(matched.players());
            match.served();
            this.inactive.watch(match, ticket.bot);
        }
    }

    private void giveBack(Ticket ticket) {
        if (forget(ticket)) {
            if (!ticket.bot.isConnected()) {
                this.stranded.put(ticket.bot, ticket);
            }
            this.policy.giveBack(ticket.bot);
        }
    }

    private boolean forget(Ticket ticket) {
        boolean known = this.tickets.remove(ticket.bot, ticket);
        if (known) {
            ticket.matched.cancel(false);
            this.changedAt = this.policy.now();
        }
        return known;
    }

    /** The tickets of a sample, as {@link BotsNeeded#inQueue} takes them. */
    private record Count(int others, int people, int held) {}

    private record Sample(int waiting, long oldestSince, long countedAfter) {

        /** Says whether every ticket that entered the queue by some time had left it when it was counted. */
        boolean hasNoTicketFrom(long time) {
            return this.oldestSince - time > 0 && this.countedAfter - time > 0;
        }
    }

    private static final class Ticket {

        private final Bot bot;

        private final CompletableFuture<Matched> matched;

        private final long sentAt;

        private long seenAt;

        private boolean withdrawn;

        Ticket(Bot bot, CompletableFuture<Matched> matched, long now) {
            this.bot = bot;
            this.matched = matched;
            this.sentAt = now;
            this.seenAt = now;
        }

        boolean isQueued() {
            return this.bot.place(AsobiPlace.Kind.QUEUE).isPresent();
        }
    }
}
