package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ClientSpec;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownership;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is in a fleet. The lock only decides that. Bots are made, initialized, started and dismissed outside it, since
 * each of those can be slow or run a user's code, and the timer needs the lock to sweep the {@link BotPool}.
 */
final class Members {

    /** Slow enough that a bot which closes itself each time it joins keeps to the server's ten joins a minute. */
    static final Duration REPLACE_INTERVAL = Duration.ofSeconds(7);

    /** How long a dismissed bot has for its destroy callbacks and its last frames. */
    private static final Duration DISMISS_TIMEOUT = Duration.ofSeconds(5);

    private final ServerRuntime runtime;

    private final LocalBots localBots;

    /** Also the lock. */
    private final BotPool pool;

    private final ClientGroup group;

    private final AtomicBoolean replacing = new AtomicBoolean();

    private final Listener fullWorldWarning;

    private final List<BotInitializer> initializers = new CopyOnWriteArrayList<>();

    /** For each index that has dismissed bots still open, the closing of them all. */
    private final Map<Integer, CompletableFuture<Void>> leaving = new ConcurrentHashMap<>();

    private volatile FleetSpec spec;

    private volatile Map<Integer, Bot> byIndex = Map.of();

    private volatile int size;

    /** {@code null} if the bots act whatever other processes do. */
    private volatile @Nullable Ownership ownership;

    /**
     * The election's signals travel over the socket of the shard's first bot. If a resize has removed that bot to spare a
     * leased one, this client holds its socket. It is not in the fleet, joins nothing and has no listeners.
     */
    private volatile @Nullable Bot link;

    Members(FleetSpec spec, ServerRuntime runtime, LocalBots localBots, BotPool pool) {
        this.pool = pool;
        this.spec = spec;
        this.runtime = runtime;
        this.localBots = localBots;
        this.group = runtime.group(spec.name());
        this.fullWorldWarning = new Listener(
                Topics.of("world.joined"), (event, topic) -> warnIfFull(event.require(WorldInfo.class, topic)));
    }

    Optional<Bot> bot(int index) {
        return Optional.ofNullable(this.byIndex.get(index));
    }

    int size() {
        return this.size;
    }

    void addInitializer(BotInitializer initializer) {
        this.initializers.add(initializer);
    }

    FleetSpec spec() {
        return this.spec;
    }

    /** Dismisses every bot, and makes those of another shard. */
    void assignShard(int index) {
        synchronized (this.pool) {
            this.spec = this.spec.withShard(index);
        }
        change(IntUnaryOperator.identity(), Set.copyOf(this.pool.bots()));
    }

    void resize(int size) {
        change((current) -> size, Set.of());
    }

    /** Replaces the bots that someone has closed, which can never connect again. Called on the timer, where no constructor may run. */
    void replaceClosed() {
        Set<Bot> closed = this.pool.bots().stream()
                .filter((bot) -> bot.client.isClosed())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (!closed.isEmpty() && this.replacing.compareAndSet(false, true)) {
            this.runtime.environment().workers().calls().execute(() -> replace(closed));
        }
    }

    private void replace(Set<Bot> closed) {
        try {
            String message = "%s was closed, so its fleet makes a new bot in its place. To take one out of play, call"
                    + " disconnect() or resize the fleet";
            closed.forEach((bot) -> this.group.log().warn("closed bot", () -> message.formatted(bot.client.name())));
            change(IntUnaryOperator.identity(), closed);
        } catch (RuntimeException ex) {
            String message = "Fleet %s could not replace its closed bots, and will try again";
            this.group.log().error("replacement", () -> message.formatted(this.spec.name()), ex);
        } finally {
            this.replacing.set(false);
        }
    }

    /** Does all of a change, or none if a constructor throws. Another change may come first while the bots are made. */
    private void change(IntUnaryOperator size, Set<Bot> replaced) {
        Map<Integer, Bot> made = new HashMap<>();
        try {
            for (boolean isDone = false; !isDone; ) {
                List<Runnable> effects = new ArrayList<>();
                synchronized (this.pool) {
                    isDone = tryChange(size, replaced, made, effects);
                }
                effects.forEach(Runnable::run);
            }
        } finally {
            made.values().forEach((unused) -> dismiss(unused).run());
        }
    }

    /** Makes the change, unless new bots must be made or initialized first. Those that become members leave {@code made}. */
    private boolean tryChange(
            IntUnaryOperator newSize, Set<Bot> replaced, Map<Integer, Bot> made, List<Runnable> effects) {
        int size = newSize.applyAsInt(this.size);
        List<Bot> before = this.pool.bots();
        Map<Integer, Bot> staying = new TreeMap<>();
        int share = (this.spec.shardIndex() == FleetSpec.NO_SHARD)
                ? 0
                : (size - this.spec.shardIndex() + this.spec.shardCount() - 1) / this.spec.shardCount();
        before.stream()
                .sorted(Comparator.comparing((bot) -> bot.holder == null))
                .limit(share)
                .filter((bot) -> !replaced.contains(bot))
                .forEach((bot) -> staying.put(bot.index(), bot));
        List<Integer> indexes = new ArrayList<>();
        for (int index = this.spec.shardIndex();
                staying.size() + indexes.size() < share;
                index += this.spec.shardCount()) {
            if (!staying.containsKey(index)) {
                indexes.add(index);
            }
        }
        if (!made.keySet().containsAll(indexes)) {
            effects.add(() -> indexes.forEach((index) -> made.computeIfAbsent(
                    index, (key) -> newBot(index, this.spec.bots().apply(index)))));
            return false;
        }
        List<Bot> added = indexes.stream().map(made::get).toList();
        if (this.pool.isRunning() && !areInitialized(added)) {
            effects.add(() -> initialize(added));
            return false;
        }
        for (Bot bot : before) {
            if (!staying.containsKey(bot.index())) {
                bot.release();
                effects.add(dismiss(bot));
            }
        }
        for (Bot bot : added) {
            staying.put(bot.index(), bot);
            made.remove(bot.index());
            this.localBots.add(bot.client);
        }
        this.byIndex = Map.copyOf(staying);
        this.pool.setBots(staying.values());
        this.size = size;
        updateLink(effects);
        if (this.pool.isRunning()) {
            effects.add(() -> added.forEach(this::launch));
        }
        return true;
    }

    private void updateLink(List<Runnable> effects) {
        int first = this.spec.shardIndex();
        boolean isNeeded = this.ownership != null && !this.byIndex.isEmpty() && !this.byIndex.containsKey(first);
        Bot link = this.link;
        if (link != null && !isNeeded) {
            this.link = null;
            effects.add(dismiss(link));
        } else if (link == null && isNeeded) {
            Bot made = newBot(
                    first,
                    new BotSpec(
                            null,
                            JoinPlan.nowhere(Duration.ZERO),
                            this.spec.bots().apply(first).config()));
            this.link = made;
            effects.add(() -> launch(made));
        }
    }

    private Bot newBot(int index, BotSpec bot) {
        BotIdentities identities = this.spec.identities();

        DefaultAsobiClient client = new DefaultAsobiClient(
                new ClientSpec(
                        identities.name(index), this.group, () -> identities.credentials(index), bot.plan(), true),
                this.runtime);
        Bot member = new Bot(client, index, bot);
        if (bot.displayName() != null) {
            member.setDisplayNameOnConnect(bot.displayName(), this.group);
        }
        JoinRequest place = bot.plan().request();
        if (place != null && place.type() == PlaceType.WORLD) {
            client.listen(this.fullWorldWarning);
        }
        return member;
    }

    /** The server puts the next person in another world once one is full, so a fleet should not take the last seat. */
    private void warnIfFull(WorldInfo world) {
        if (world.maxPlayers() > 1 && world.playerCount() >= world.maxPlayers()) {
            String message =
                    "Fleet %s has taken the last of the %d seats in a world of %s, so the next person will land in"
                            + " another. To keep seats free, use 'populate' in place of 'join'";
            String mode = LogText.of(String.valueOf(world.mode()));
            this.group
                    .log()
                    .warnOnce("full world", () -> message.formatted(this.spec.name(), world.maxPlayers(), mode));
        }
    }

    private boolean areInitialized(Collection<Bot> bots) {
        return bots.stream().allMatch((bot) -> bot.isInitialized(this.initializers));
    }

    void initialize(Collection<Bot> bots) {
        bots.forEach((bot) -> bot.initialize(this.initializers));
    }

    /** Notes at once that a bot is leaving, so that no successor misses it, and returns the step that sends it off. */
    private Runnable dismiss(Bot bot) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        CompletableFuture<Void> all = this.leaving.merge(bot.index(), closed, CompletableFuture::allOf);
        all.thenRun(() -> this.leaving.remove(bot.index(), all));
        return () -> this.runtime
                .environment()
                .scheduler()
                .atMost(
                        bot.retire().thenRun(bot::cancelTicket).thenCompose((retired) -> bot.client.drainSocket()),
                        DISMISS_TIMEOUT)
                .whenCompleteAsync((drained, failure) -> bot.client.close(), bot.client.blockingExecutor())
                .whenComplete((done, failure) -> closed.complete(null));
    }

    /** Starts a bot once no other client has its identity, since two would fight over the one player. */
    private void launch(Bot bot) {
        this.leaving.getOrDefault(bot.index(), Bot.DONE).thenRun(() -> {
            if (this.pool.isRunning() && bot.isInService()) {
                Ownership ownership = this.ownership;
                if (ownership != null) {
                    bot.client.joinGroup(ownership, bot.index() / this.spec.shardCount(), bot::isBusy);
                }
                bot.client.start();
                if (!this.pool.isRunning()) {
                    // The fleet stopped meanwhile, and whoever stopped it may not have seen this client.
                    bot.client.disconnect();
                }
            }
        });
    }

    void setOwnership(@Nullable Ownership ownership) {
        Ownership previous = this.ownership;
        if (previous != null) {
            previous.close();
        }
        this.ownership = ownership;
    }

    void start() {
        for (boolean isStarted = false; !isStarted; ) {
            initialize(this.pool.bots());
            // A resize may have added bots meanwhile.
            synchronized (this.pool) {
                isStarted = areInitialized(this.pool.bots());
                this.pool.setRunning(isStarted);
            }
        }
        Stream.concat(Stream.ofNullable(this.link), this.pool.bots().stream()).forEach(this::launch);
    }
}
