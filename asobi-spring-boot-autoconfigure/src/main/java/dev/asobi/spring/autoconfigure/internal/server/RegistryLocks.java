package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownership;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.integration.support.locks.RenewableLockRegistry;

/**
 * Lets a registry's locks decide which process is active. The own client has a lock for its player, and all the fleets
 * share one for their shard. Two releases meet in a deploy, so the keys have a version:
 * {@code asobi/1/APPLICATION/PLAYER/0} and {@code asobi/1/APPLICATION/SERVER/shard/INDEX}.
 */
final class RegistryLocks implements Ownership.Decider {

    private static final Log logger = LogFactory.getLog(RegistryLocks.class);

    private final RenewableLockRegistry<?> registry;

    private final Deployment deployment;

    private final ClientEnvironment environment;

    private final String prefix;

    private final String server;

    private final AsobiProperties.Shard shard;

    private volatile @Nullable Groups own;

    private volatile @Nullable Groups fleets;

    /** Bots' constructors can be slow, so shards are assigned in order, but not on the thread that renews the lock. */
    private volatile CompletableFuture<?> assigned = CompletableFuture.completedFuture(null);

    private CompletableFuture<Void> fleetsStarted = new CompletableFuture<>();

    RegistryLocks(ServerBeans beans, Deployment deployment, String application, AsobiProperties.Shard shard) {
        this.registry = Objects.requireNonNull(beans.shared(RenewableLockRegistry.class));
        this.deployment = deployment;
        this.environment = deployment.runtime().environment();
        this.prefix = "asobi/1/" + application + "/";
        this.server = beans.server();
        this.shard = shard;
        deployment.runtime().ownerships().decideBy(this);
    }

    /** Says whether the application has a registry to use. Only by renewing a lock does a process learn that it is lost. */
    static boolean isAvailable(ServerBeans beans, AsobiProperties.Shard shard) {
        boolean isRenewable = beans.hasShared(RenewableLockRegistry.class);
        if (!isRenewable && beans.hasShared(LockRegistry.class)) {
            String problem = "The application's LockRegistry is not declared as a RenewableLockRegistry, so it cannot ";
            check(
                    shard.index() != null || shard.count() == 1,
                    problem + "claim one of asobi.shard.count",
                    "Declare a JdbcLockRegistry or a RedisLockRegistry by that type, or set asobi.shard.index");
            logger.info(problem + "decide which process is active. Direct messages do");
        }
        return isRenewable;
    }

    /** Starts to compete for the locks. It comes before any group starts. */
    void start() {
        this.fleetsStarted = new CompletableFuture<>();
        this.assigned = this.fleetsStarted;
        DefaultAsobiClient client = this.deployment.socketClient();
        if (client != null && this.deployment.runtime().ownerships().isEnabled()) {
            this.own = new Groups(client::knownPlayerId, List.of(0), () -> List.of(client));
        }
        if (!this.deployment.fleets().all().isEmpty()) {
            Integer index = this.shard.index();
            List<Integer> shards = (index != null)
                    ? List.of(index)
                    : IntStream.range(0, this.shard.count()).boxed().toList();
            this.fleets = new Groups(() -> this.server + "/shard", shards, this.deployment::bots);
        }
    }

    /** Lets shards be assigned, which must not overlap with the start of the fleets. */
    void fleetsStarted() {
        this.fleetsStarted.complete(null);
    }

    private static boolean areOffline(List<AsobiClient> clients) {
        return !clients.isEmpty() && clients.stream().noneMatch((client) -> client.state() == AsobiState.CONNECTED);
    }

    private void assign(LockHolder holder, int number) {
        int index = (number == LockHolder.NONE) ? FleetSpec.NO_SHARD : number;
        for (DefaultAsobiFleet fleet : DefaultAsobiFleets.managed(this.deployment.fleets())) {
            this.assigned = this.assigned
                    .thenRunAsync(
                            () -> fleet.assignShard(index),
                            this.environment.workers().calls())
                    .exceptionally((failure) -> {
                        logger.error(
                                "Fleet %s could not make the bots of shard %d".formatted(fleet.name(), index), failure);
                        holder.reject(number);
                        return null;
                    });
        }
    }

    @Override
    public void add(String name, Ownership ownership) {
        Objects.requireNonNull(groupsOf(name)).add(name, ownership);
    }

    @Override
    public CompletableFuture<Boolean> release(String name) {
        return Objects.requireNonNull(groupsOf(name)).holder.release();
    }

    /** Frees the locks, and completes once no shard is being assigned. */
    CompletableFuture<Void> stop() {
        fleetsStarted();
        return CompletableFuture.allOf(Stream.of(this.own, this.fleets)
                        .filter(Objects::nonNull)
                        .map((groups) -> groups.holder.release())
                        .toArray(CompletableFuture<?>[]::new))
                .thenCompose((released) -> this.assigned.thenRun(() -> {}));
    }

    private @Nullable Groups groupsOf(String name) {
        return name.equals(ClientGroup.DEFAULT) ? this.own : this.fleets;
    }

    /** The own client, or all the fleets: the groups that are active while one lock is held. */
    private final class Groups {

        final LockHolder holder;

        private final Map<String, Ownership> byName = new LinkedHashMap<>();

        /** Whether the lock decides which shard the process runs, and not only whether it is active. */
        private final boolean choosesShard;

        /** {@code null} until the registry has answered. */
        private @Nullable Integer held;

        Groups(Supplier<@Nullable String> name, List<Integer> numbers, Supplier<List<AsobiClient>> clients) {
            RegistryLocks locks = RegistryLocks.this;
            this.choosesShard = numbers.size() > 1;
            this.holder = new LockHolder(
                    locks.registry,
                    locks.prefix,
                    name,
                    numbers,
                    locks.environment.scheduler(),
                    () -> areOffline(clients.get()),
                    this::changed);
            locks.environment.workers().routines().execute(this.holder);
        }

        synchronized void add(String name, Ownership ownership) {
            this.byName.put(name, ownership);
            tell(name, ownership);
        }

        private void changed(int number) {
            synchronized (this) {
                this.held = number;
                this.byName.forEach(this::tell);
            }
            if (this.choosesShard) {
                assign(this.holder, number);
            }
        }

        /** A fleet may still have the bots of the shard that it lost when the lock of another is taken. */
        private void tell(String name, Ownership ownership) {
            if (this.held != null) {
                ownership.lockChanged(this.held != LockHolder.NONE
                        && (name.equals(ClientGroup.DEFAULT)
                                || name.endsWith("/" + this.held + "/" + RegistryLocks.this.shard.count())));
            }
        }
    }
}
