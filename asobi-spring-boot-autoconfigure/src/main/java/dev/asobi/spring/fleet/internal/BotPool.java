package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * Holds a fleet's bots, lends the idle ones, and sees that they come back out of whatever place they were in.
 * {@link Members} changes the bots under this object's monitor, so that a resize sees who is leased.
 */
public final class BotPool {

    public static final Duration INTERVAL = Duration.ofSeconds(1);

    /** A match that was forming, or a world that resumes its players, can claim a bot just after it has left. */
    private static final int SWEEPS = 2;

    /** The server also counts part of the previous minute's joins, so it can refuse a bot that seems to have some left. */
    private static final long COOL_DOWN = TimeUnit.SECONDS.toNanos(20);

    private final Map<Bot, ReturningBot> returns = new LinkedHashMap<>();

    private final Map<Bot, Long> coolDownEnds = new HashMap<>();

    private final String fleet;

    private volatile List<Bot> bots = List.of();

    private volatile boolean isRunning;

    private final Scheduler clock;

    /** Set while another process is the active one, so that no new work starts here. */
    private volatile boolean isStandby;

    BotPool(String fleet, Scheduler clock) {
        this.fleet = fleet;

        this.clock = clock;
    }

    /** Returns all the fleet's bots, idle or not, by rising index. */
    public List<Bot> bots() {
        return this.bots;
    }

    void setBots(Collection<Bot> bots) {
        this.bots = List.copyOf(bots);
    }

    boolean isRunning() {
        return this.isRunning;
    }

    synchronized void setRunning(boolean isRunning) {
        this.isRunning = isRunning;
    }

    synchronized BotLease lease(int count) {
        Assert.isTrue(count >= 1, () -> "A lease takes at least 1 bot, not " + count);
        if (!this.isRunning) {
            throw new AsobiException(
                    "too_few_bots", "Fleet %s cannot lease bots while it is stopped or stopping".formatted(this.fleet));
        }
        List<Bot> idle = idle(0, (bot) -> true);
        if (idle.size() < count) {
            throw new AsobiException("too_few_bots", tooFew(count, idle.size()));
        }
        Lease lease = new Lease(List.copyOf(idle.subList(0, count)));
        lease.bots.forEach((bot) -> hold(bot, lease));
        return lease;
    }

    void setStandby(boolean isStandby) {
        this.isStandby = isStandby;
    }

    private String tooFew(int count, int idle) {
        if (this.isStandby) {
            return "Fleet %s cannot lease bots here, since another process is the active one".formatted(this.fleet);
        }
        List<Bot> bots = bots();
        long leased = leased();
        long unready = bots.stream()
                .filter((bot) -> bot.holder == null && !bot.client.isReady())
                .count();
        return "Fleet %s cannot lease %d of this shard's %d bots: %d idle, %d leased, %d not ready, %d in a world, match or queue"
                .formatted(
                        this.fleet,
                        count,
                        bots.size(),
                        idle,
                        leased,
                        unready,
                        Math.max(0, bots.size() - idle - leased - unready));
    }

    /** Takes as many idle bots as there are, up to {@code max}, or none if there are fewer than {@code min}. */
    public synchronized List<Bot> take(Object holder, int min, int max, boolean toJoin, Predicate<Bot> eligible) {
        List<Bot> taken = idle(toJoin ? 1 : 0, eligible).stream().limit(max).toList();
        if (taken.size() < min || !this.isRunning) {
            return List.of();
        }
        taken.forEach((bot) -> hold(bot, holder));
        return taken;
    }

    public synchronized int idleCount(Predicate<Bot> eligible) {
        return idle(0, eligible).size();
    }

    private void hold(Bot bot, Object holder) {
        bot.hold(holder);
        this.returns.remove(bot);
    }

    /** Returns the idle bots that have some joins left, those with the most first. */
    private List<Bot> idle(int minJoins, Predicate<Bot> eligible) {
        long now = this.clock.nanoTime();
        this.coolDownEnds.values().removeIf((until) -> now - until >= 0);
        return this.bots.stream()
                .filter(eligible.and(this::isIdle))
                .map((bot) -> Map.entry(bot, this.coolDownEnds.containsKey(bot) ? 0 : bot.client.joinsLeft()))
                .filter((entry) -> entry.getValue() >= minJoins)
                .sorted(Map.Entry.<Bot, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean isIdle(Bot bot) {
        ReturningBot back = this.returns.get(bot);
        return !this.isStandby
                && bot.holder == null
                && (back == null || back.ticket == null)
                && bot.client.isReady()
                && bot.client.commitments().isEmpty();
    }

    long leased() {
        return this.bots.stream().filter((bot) -> bot.holder != null).count();
    }

    /** Notes that the server has refused a bot for joining too often. */
    public synchronized void coolDown(Bot bot) {
        this.coolDownEnds.put(bot, this.clock.nanoTime() + COOL_DOWN);
    }

    /** Takes back those of the bots that the holder still has. Leaving only queues frames, so it is safe under the lock. */
    public synchronized void giveBack(Object holder, Collection<Bot> bots) {
        for (Bot bot : bots) {
            if (bot.holder == holder) {
                ReturningBot back = new ReturningBot(bot.client);
                back.leave();
                this.returns.put(bot, back);
                bot.release();
            }
        }
    }

    /** Frees a bot without taking it out of its place, and says whether the holder had it. */
    public synchronized boolean release(Object holder, Bot bot) {
        boolean isHeld = bot.holder == holder;
        if (isHeld) {
            bot.release();
        }
        return isHeld;
    }

    /** Takes a bot wherever it is, and says whether it was free. */
    public synchronized boolean adopt(Object holder, Bot bot) {
        boolean isFree = bot.holder == null;
        if (isFree) {
            hold(bot, holder);
        }
        return isFree;
    }

    /** Takes back every bot that a policy has. */
    synchronized void recall() {
        for (Bot bot : bots()) {
            Object holder = bot.holder;
            if (holder != null && !(holder instanceof Lease)) {
                giveBack(holder, List.of(bot));
            }
        }
    }

    /** Treats the free bots as just returned, since a world may resume those that an earlier process left in it. */
    public synchronized void reclaim() {
        this.bots.forEach(this::reclaim);
    }

    synchronized void reclaim(Bot bot) {
        if (bot.holder == null) {
            this.returns.computeIfAbsent(bot, (key) -> new ReturningBot(bot.client));
        }
    }

    /** Follows up the latest returns. It runs once in each {@link #INTERVAL}. */
    synchronized void sweep() {
        this.returns
                .entrySet()
                .removeIf((entry) ->
                        !entry.getKey().isInService() || entry.getValue().sweep());
    }

    /** A bot on its way back. */
    private static final class ReturningBot {

        private final DefaultAsobiClient client;

        /** A ticket outlives its socket, so one that could not be cancelled must be on the next. */
        private @Nullable String ticket;

        private int sweeps;

        ReturningBot(DefaultAsobiClient client) {
            this.client = client;
        }

        void leave() {
            for (AsobiPlace place : this.client.commitments()) {
                if (place.kind() == AsobiPlace.Kind.QUEUE && this.client.state() != AsobiState.CONNECTED) {
                    this.ticket = place.id();
                }
                switch (place.kind()) {
                    case WORLD -> this.client.world().leave();
                    case MATCH -> this.client.match().leave();
                    case QUEUE -> this.client.match().cancel();
                }
            }
        }

        /** Returns whether the bot has been watched for long enough. */
        boolean sweep() {
            // A leave would also take the player from a process that still acts for it.
            if (this.client.state() != AsobiState.CONNECTED || !this.client.isActive()) {
                this.sweeps = 0;
                return false;
            }
            if (this.ticket != null) {
                this.client.match().cancel(this.ticket);
                this.ticket = null;
            }
            leave();
            return ++this.sweeps >= SWEEPS;
        }
    }

    private final class Lease implements BotLease {

        private final List<Bot> bots;

        Lease(List<Bot> bots) {
            this.bots = bots;
        }

        @Override
        public List<AsobiClient> bots() {
            return this.bots.stream()
                    .filter((bot) -> bot.holder == this)
                    .<AsobiClient>map(Bot::client)
                    .toList();
        }

        @Override
        public void close() {
            giveBack(this, this.bots);
        }
    }
}
