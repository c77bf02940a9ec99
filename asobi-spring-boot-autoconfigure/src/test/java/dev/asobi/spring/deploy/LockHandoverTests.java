package dev.asobi.spring.deploy;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** Processes of one application whose locks change hands, in virtual time. */
class LockHandoverTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedDatabase database = new EmbeddedDatabaseBuilder()
            .setType(EmbeddedDatabaseType.H2)
            .generateUniqueName(true)
            .addScript("org/springframework/integration/jdbc/schema-h2.sql")
            .build();

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aHolderThatCannotReachTheGameServerMakesWayForASpare(int shards) {
        String count = "asobi.shard.count=" + shards;
        Replica holder = ready(count);
        for (int other = 1; other < shards; other++) {
            Replica rest = start(count, "asobi.auth.username=other");
            await().until(() -> rest.fleet().readyCount() > 0);
        }
        int bots = holder.fleet().readyCount();
        Replica spare = start(count);
        this.clients.pass(5);

        holder.cut();

        this.clients
                .server()
                .advanceUntil(() -> spare.isReady() && spare.fleet().readyCount() == bots, Duration.ofSeconds(20));
        holder.mend();
        this.clients.pass(30);
        assertThat(holder.isStandby()).isTrue();
        assertThat(spare.fleet().readyCount()).isEqualTo(bots);
    }

    @Test
    void aHolderWithNoSpareKeepsItsBotsThroughAnOutage() {
        Replica holder = ready("asobi.shard.count=2");
        List<AsobiClient> bots = holder.fleet().bots();

        holder.cut();
        this.clients.pass(60);
        holder.mend();

        await().until(holder::isReady);
        assertThat(holder.fleet().bots()).isEqualTo(bots);
    }

    @Test
    void aProcessThatCannotMakeTheBotsOfItsShardFreesItAndTriesAgainLater() {
        AtomicBoolean isBroken = new AtomicBoolean(true);
        Replica broken = new Replica(
                this.clients,
                (context) -> {
                    addLocks(context);
                    context.registerBean(AtomicBoolean.class, () -> isBroken);
                    new AnnotatedBeanDefinitionReader(context).register(Fragile.class);
                },
                "asobi.shard.count=2");
        this.clients.pass(3);

        Replica sound = start("asobi.shard.count=2");
        await().until(() -> sound.fleet().readyCount() > 0);
        assertThat(sound.fleet().bots()).map(AsobiClient::name).containsExactly("npcs-0", "npcs-2");

        isBroken.set(false);
        await().until(() -> broken.fleet().readyCount() == 1);
    }

    @Test
    void aMatchAndALeaseFinishInTheProcessThatHasFreedItsLock() {
        Replica old = ready();
        AsobiClient playing = old.fleet().bots().get(2);
        playing.match().findOrCreate("arena");
        await().until(() -> playing.match().state().isPresent());
        BotLease lease = old.fleet().lease(1);
        Replica next = start();
        this.clients.pass(5);
        Puppet person = this.clients.server().puppet("ada");
        List<Object> seen = new CopyOnWriteArrayList<>();
        Scheduler scheduler =
                next.context.getBean(ServerRuntime.class).environment().scheduler();
        scheduler.schedule(
                () -> {
                    person.direct(playing.playerId(), "playing");
                    person.direct(lease.bots().get(0).playerId(), "leased");
                    seen.add(next.fleet().readyCount());
                    seen.add(this.clients
                            .server()
                            .state()
                            .matchOf(playing.playerId())
                            .isPresent());
                },
                Duration.ofSeconds(18));
        scheduler.schedule(
                () -> {
                    lease.close();
                    playing.match().input(Map.of("finish", true));
                },
                Duration.ofSeconds(19));

        old.context.close();

        assertThat(seen).containsExactly(1, true);
        assertThat(old.handled).containsExactlyInAnyOrder("playing", "leased");
        assertThat(next.handled).isEmpty();
        assertThat(next.isReady()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"meadow_ttl, 0", "meadow, 2"})
    void theBotsOfPopulateKeepTheirSeats(String mode, int joins) {
        String[] populate = {"asobi.fleets.npcs.populate.world=" + mode, "asobi.fleets.npcs.populate.per-world=2"};
        Replica old = ready(populate);
        Puppet person = this.clients.server().puppet("ada").enterWorld(mode);
        this.clients.pass(3);
        long before = this.clients.server().state().joins();
        Replica next = start(populate);
        this.clients.pass(5);

        List<String> players =
                old.fleet().bots().stream().map(AsobiClient::playerId).toList();
        Set<Long> counts = ConcurrentHashMap.newKeySet();
        next.context
                .getBean(ServerRuntime.class)
                .environment()
                .scheduler()
                .repeat(() -> counts.add(inWorlds(players)), Duration.ZERO, Duration.ofMillis(20));

        old.context.close();
        this.clients.pass(30);

        assertThat(counts).containsExactly(2L);
        assertThat(this.clients.server().state().joins() - before).isEqualTo(joins);
        person.leave();
        await().until(() -> inWorlds(players) == 0);
    }

    private long inWorlds(List<String> players) {
        return players.stream()
                .filter((id) -> this.clients.server().state().worldOf(id).isPresent())
                .count();
    }

    private Replica ready(String... properties) {
        Replica replica = start(properties);
        await().until(() -> replica.isReady() && replica.fleet().readyCount() > 0);
        return replica;
    }

    private Replica start(String... properties) {
        return new Replica(
                this.clients,
                this::addLocks,
                StringUtils.addStringToArray(properties, "spring.lifecycle.timeout-per-shutdown-phase=30s"));
    }

    private void addLocks(GenericApplicationContext context) {
        context.registerBean(DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(this.database));
        context.registerBean(DefaultLockRepository.class, () -> new DefaultLockRepository(this.database));
        context.registerBean(
                JdbcLockRegistry.class, () -> new JdbcLockRegistry(context.getBean(DefaultLockRepository.class)));
    }

    @AsobiBot("npcs")
    static class Fragile {

        Fragile(AtomicBoolean isBroken) {
            Assert.state(!isBroken.get(), "The bot's dialogue is missing");
        }
    }
}
