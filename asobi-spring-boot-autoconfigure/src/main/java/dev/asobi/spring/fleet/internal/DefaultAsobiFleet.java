package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownership;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiFleet}. Its bots start together: the shared rate limiters do the ramping up. */
public final class DefaultAsobiFleet implements AsobiFleet {

    private static final long READY_POLL_INTERVAL = TimeUnit.MILLISECONDS.toNanos(20);

    private final FleetSpec spec;

    private final ServerRuntime runtime;

    private final Members members;

    private final LocalBots localBots;

    private final BotPool pool;

    private volatile List<Future<?>> timers = List.of();

    private volatile List<FleetPolicy.Running> policies = List.of();

    /** Stays set if a bot's constructor fails the start, so that the next shard is started all the same. */
    private volatile boolean isStarted;

    DefaultAsobiFleet(FleetSpec spec, ServerRuntime runtime, LocalBots localBots) {
        this.spec = spec;
        this.runtime = runtime;
        this.localBots = localBots;

        this.pool = new BotPool(spec.name(), runtime.environment().scheduler());
        this.members = new Members(spec, runtime, localBots, this.pool);
        localBots.add(this.pool);
        resize(spec.size());
    }

    @Override
    public String name() {
        return this.spec.name();
    }

    @Override
    public int size() {
        return this.members.size();
    }

    @Override
    public List<AsobiClient> bots() {
        return this.pool.bots().stream().<AsobiClient>map(Bot::client).toList();
    }

    @Override
    public Optional<AsobiClient> bot(int index) {
        return this.members.bot(index).map(Bot::client);
    }

    @Override
    public <T> T instance(AsobiClient bot, Class<T> type) {
        List<T> instances = this.pool.bots().stream()
                .filter((member) -> member.client == bot)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("%s is not a bot of fleet %s".formatted(bot.name(), name())))
                .instances(type);
        Assert.isTrue(
                instances.size() == 1,
                () -> "%s has %d @AsobiBot instances of %s, and not one%s"
                        .formatted(
                                bot.name(),
                                instances.size(),
                                type.getName(),
                                this.pool.isRunning() ? "" : ". They are made when the fleet starts"));
        return instances.get(0);
    }

    @Override
    public BotLease lease(int count) {
        return this.pool.lease(count);
    }

    /** Returns how many bots are with a lease or a policy. */
    public long leasedCount() {
        return this.pool.leased();
    }

    @Override
    public int readyCount() {
        return (int)
                this.pool.bots().stream().filter((bot) -> bot.client.isReady()).count();
    }

    @Override
    public void resize(int size) {
        Assert.isTrue(
                size >= 0 && size <= FleetSpec.LARGEST,
                () -> String.format(Locale.ROOT, "A fleet has from 0 to %,d bots, not %d", FleetSpec.LARGEST, size));
        this.members.resize(size);
    }

    @Override
    public void awaitReady(Duration timeout) {
        Scheduler scheduler = this.runtime.environment().scheduler();
        long deadline = scheduler.nanoTime() + timeout.toNanos();
        while (true) {
            List<DefaultAsobiClient> waiting = this.pool.bots().stream()
                    .map((bot) -> bot.client)
                    .filter((bot) -> !bot.isReady())
                    .toList();
            if (waiting.isEmpty()) {
                return;
            }
            for (DefaultAsobiClient bot : waiting) {
                AsobiException failure = bot.lastFailure();
                if (bot.state() == AsobiState.FAILED && failure != null) {
                    throw new AsobiException(
                            failure.code(), bot.name() + " has given up. " + failure.getMessage(), failure);
                }
            }
            if (scheduler.nanoTime() - deadline >= 0 || Thread.currentThread().isInterrupted()) {
                throw new AsobiTimeoutException(
                        "%d of the %d bots of %s are not ready; %s is %s"
                                .formatted(
                                        waiting.size(),
                                        this.pool.bots().size(),
                                        name(),
                                        waiting.get(0).name(),
                                        waiting.get(0).status().problem()),
                        false,
                        null);
            }
            scheduler.pause(READY_POLL_INTERVAL);
        }
    }

    public void addInitializer(BotInitializer initializer) {
        this.members.addInitializer(initializer);
    }

    /** Initializes the bots, so that a bot class that cannot be made fails before anything connects. */
    public void prepare() {
        this.members.initialize(this.pool.bots());
    }

    /** Starts the bots. Only the application's lifecycle calls this and {@link #stop()}, one at a time. */
    public void start() {
        this.isStarted = true;
        if (this.timers.isEmpty()) {
            FleetSpec shard = this.members.spec();
            Ownership ownership = this.runtime
                    .ownerships()
                    .start("%s/%d/%d".formatted(name(), shard.shardIndex(), shard.shardCount()), new Policies());
            this.pool.setStandby(false);
            this.members.setOwnership(ownership);
            this.members.start();
            Scheduler scheduler = this.runtime.environment().scheduler();
            this.timers = List.of(
                    scheduler.repeat(
                            new ProgressLogger(this, this.runtime.logPrefix()),
                            ProgressLogger.INTERVAL,
                            ProgressLogger.INTERVAL),
                    scheduler.repeat(this.members::replaceClosed, ProgressLogger.INTERVAL, Members.REPLACE_INTERVAL),
                    scheduler.repeat(this::sweep, BotPool.INTERVAL, BotPool.INTERVAL));
            if (ownership == null) {
                startPolicies();
            }
        }
    }

    private synchronized void startPolicies() {
        if (this.pool.isRunning() && this.policies.isEmpty()) {
            FleetPolicy.Context context = new FleetPolicy.Context(
                    this.members.spec(),
                    this.runtime.group(name()),
                    this.pool,
                    this.localBots,
                    this.runtime.environment());
            this.policies = this.spec.policies().stream()
                    .filter((policy) -> context.spec().shardIndex() != FleetSpec.NO_SHARD)
                    .map((policy) -> policy.start(context))
                    .toList();
        }
    }

    /**
     * Replaces the bots with those of another shard, or with none for {@link FleetSpec#NO_SHARD}. It runs the bots'
     * constructors, so the timer must not call it.
     */
    public void assignShard(int index) {
        if (index != this.members.spec().shardIndex()) {
            suspend();
            this.members.assignShard(index);
            if (this.isStarted) {
                start();
            }
        }
    }

    private synchronized void stopPolicies() {
        this.policies.forEach(FleetPolicy.Running::stop);
        this.policies = List.of();
    }

    private void sweep() {
        this.localBots.identify();
        this.pool.sweep();
    }

    /** Stops reporting and starting new bots, and calls back the policies' bots that are in no match. Whoever calls this disconnects the clients. */
    public void stop() {
        this.isStarted = false;
        suspend();
    }

    private void suspend() {
        this.pool.setRunning(false);
        stopPolicies();
        this.timers.forEach((timer) -> timer.cancel(false));
        this.timers = List.of();
    }

    /** Calls back the bots that stopped policies have left to finish their matches. */
    public void recall() {
        this.pool.recall();
    }

    public List<Bot> members() {
        return this.pool.bots();
    }

    /** Runs every bot's destroy callbacks. */
    public List<CompletableFuture<Void>> retire() {
        return this.pool.bots().stream().map(Bot::retire).toList();
    }

    /** Runs the policies in the active process. */
    private final class Policies implements Ownership.Group {

        @Override
        public void activated() {
            DefaultAsobiFleet.this.pool.setStandby(false);
            startPolicies();
        }

        @Override
        public Map<Integer, String> yielding(boolean hasSuccessor) {
            DefaultAsobiFleet fleet = DefaultAsobiFleet.this;
            fleet.pool.setStandby(true);
            Map<Integer, String> seats = new HashMap<>();
            if (hasSuccessor) {
                fleet.policies.forEach((policy) -> policy.handOver()
                        .forEach((bot, world) -> seats.put(bot.index() / fleet.spec.shardCount(), world)));
            }
            stopPolicies();
            return seats;
        }

        @Override
        public void adopt(int position, String worldId) {
            DefaultAsobiFleet fleet = DefaultAsobiFleet.this;
            FleetSpec shard = fleet.members.spec();
            fleet.members
                    .bot(position * shard.shardCount() + shard.shardIndex())
                    .filter((bot) -> !bot.hasConfiguredPlace())
                    .ifPresent((bot) -> {
                        fleet.policies.forEach((policy) -> policy.adopt(bot, worldId));
                        // It leaves if this release has no policy that wants it.
                        fleet.pool.reclaim(bot);
                    });
        }
    }
}
