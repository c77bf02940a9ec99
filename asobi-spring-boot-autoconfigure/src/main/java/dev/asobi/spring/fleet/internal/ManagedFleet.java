package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.ClientRuntime;
import dev.asobi.spring.client.internal.ClientSpec;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiFleet}. Its bots start together: the shared pacers do the ramping up. */
public final class ManagedFleet implements AsobiFleet {

    private static final long READY_CHECK = TimeUnit.MILLISECONDS.toNanos(20);

    private static final Duration FAREWELL = Duration.ofSeconds(5);

    private final FleetSpec spec;

    private final ClientRuntime runtime;

    private final List<BotOutfitter> outfitters = new ArrayList<>();

    private volatile List<Bot> bots = List.of();

    private volatile int size;

    private @Nullable Future<?> progress;

    ManagedFleet(FleetSpec spec, ClientRuntime runtime) {
        this.spec = spec;
        this.runtime = runtime;
        runtime.group(spec.name());
        resize(spec.size());
    }

    @Override
    public String name() {
        return this.spec.name();
    }

    @Override
    public int size() {
        return this.size;
    }

    @Override
    public List<AsobiClient> bots() {
        return this.bots.stream().<AsobiClient>map((bot) -> bot.client).toList();
    }

    @Override
    public Optional<AsobiClient> bot(int index) {
        List<Bot> bots = this.bots;
        int position = index / this.spec.shardCount();
        return (index >= 0 && position < bots.size() && bots.get(position).index() == index)
                ? Optional.of(bots.get(position).client)
                : Optional.empty();
    }

    @Override
    public int readyCount() {
        return (int) this.bots.stream().filter((bot) -> bot.client.isReady()).count();
    }

    @Override
    public synchronized void resize(int size) {
        Assert.isTrue(
                size >= 0 && size <= FleetSpec.LARGEST,
                () -> String.format(Locale.ROOT, "A fleet has from 0 to %,d bots, not %d", FleetSpec.LARGEST, size));
        List<Bot> before = this.bots;
        List<Bot> kept = before.stream().filter((bot) -> bot.index() < size).toList();
        List<Bot> added = new ArrayList<>();
        try {
            for (long index = this.spec.shardIndex() + (long) kept.size() * this.spec.shardCount();
                    index < size;
                    index += this.spec.shardCount()) {
                Bot bot = newBot((int) index);
                added.add(bot);
                if (this.progress != null) {
                    bot.equip(this.outfitters);
                }
            }
        } catch (RuntimeException ex) {
            added.forEach(ManagedFleet::dismiss);
            throw ex;
        }
        this.bots = Stream.concat(kept.stream(), added.stream()).toList();
        this.size = size;
        before.subList(kept.size(), before.size()).forEach(ManagedFleet::dismiss);
        if (this.progress != null) {
            added.forEach((bot) -> bot.client.start());
        }
    }

    private Bot newBot(int index) {
        BotIdentities identities = this.spec.identities();
        return new Bot(
                this.runtime.create(new ClientSpec(
                        identities.name(index),
                        this.runtime.group(name()),
                        () -> identities.credentials(index),
                        this.spec.plan(),
                        true)),
                index);
    }

    private static void dismiss(Bot bot) {
        bot.client
                .environment()
                .scheduler()
                .atMost(bot.retire().thenCompose((retired) -> bot.client.drainSocket()), FAREWELL)
                .whenCompleteAsync((drained, failure) -> bot.client.close(), bot.client.blockingExecutor());
    }

    @Override
    public void awaitReady(Duration timeout) {
        Scheduler scheduler = this.runtime.environment().scheduler();
        long deadline = scheduler.nanoTime() + timeout.toNanos();
        while (true) {
            List<ManagedClient> waiting = this.bots.stream()
                    .map((bot) -> bot.client)
                    .filter((bot) -> !bot.isReady())
                    .toList();
            if (waiting.isEmpty()) {
                return;
            }
            for (ManagedClient bot : waiting) {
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
                                        this.bots.size(),
                                        name(),
                                        waiting.get(0).name(),
                                        waiting.get(0).status().problem()),
                        false,
                        null);
            }
            scheduler.pause(READY_CHECK);
        }
    }

    public synchronized void addOutfitter(BotOutfitter outfitter) {
        this.outfitters.add(outfitter);
    }

    /** Equips the bots, so that a bot class that cannot be made fails before anything connects. */
    public synchronized void prepare() {
        this.bots.forEach((bot) -> bot.equip(this.outfitters));
    }

    public synchronized void start() {
        if (this.progress == null) {
            prepare();
            this.progress = this.runtime
                    .environment()
                    .scheduler()
                    .repeat(new Progress(this), Progress.INTERVAL, Progress.INTERVAL);
            this.bots.forEach((bot) -> bot.client.start());
        }
    }

    /** Stops reporting, and starting new bots. Whoever calls this disconnects the clients. */
    public synchronized void stop() {
        if (this.progress != null) {
            this.progress.cancel(false);
            this.progress = null;
        }
    }

    /** Runs every bot's destroy callbacks. */
    public synchronized List<CompletableFuture<Void>> retire() {
        return this.bots.stream().map(Bot::retire).toList();
    }

    int localSize() {
        return this.bots.size();
    }
}
