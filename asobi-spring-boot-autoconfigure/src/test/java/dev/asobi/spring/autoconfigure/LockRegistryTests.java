package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.test.Puppet;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.integration.support.locks.DefaultLockRegistry;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.util.StringUtils;

/** Processes that share a database of locks. {@link PostgresLockRegistryTests} runs the same on PostgreSQL. */
class LockRegistryTests {

    private static final String[] SHARDED = {
        "asobi.shard.count=2",
        "asobi.fleets.sheep.size=4",
        "asobi.fleets.sheep.secret=town-secret",
        "asobi.fleets.sheep.join.world=meadow"
    };

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final DataSource database = database();

    private final AtomicInteger signals = new AtomicInteger();

    private final String[] warden = Clients.newPlayer();

    private final List<String> answers = new CopyOnWriteArrayList<>();

    DataSource database() {
        return new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
    }

    String platform() {
        return "h2";
    }

    @BeforeEach
    void createTables() {
        new ResourceDatabasePopulator(
                        new ClassPathResource("org/springframework/integration/jdbc/schema-" + platform() + ".sql"))
                .execute(this.database);
    }

    @Test
    void eachProcessClaimsAShardAndASpareTakesOverWithoutLosingASeat() {
        Replica first = start(SHARDED);
        this.clients.within(5, () -> first.active().equals(List.of("sheep-0", "sheep-2")));
        Replica second = start(SHARDED);
        this.clients.within(5, () -> second.active().equals(List.of("sheep-1", "sheep-3")));
        Replica spare = start(SHARDED);
        this.clients.pass(20);
        assertThat(spare.fleet().bots()).isEmpty();
        List<String> players =
                second.fleet().bots().stream().map(AsobiClient::playerId).toList();

        second.context.close();

        assertThat(spare.active()).containsExactly("sheep-1", "sheep-3");
        assertThat(players)
                .allMatch((id) -> this.clients.server().state().worldOf(id).isPresent());
        assertThat(first.active()).containsExactly("sheep-0", "sheep-2");
    }

    @Test
    void aRollingDeployAnswersEachQuestionOnceAndNothingPollsTheServer() {
        Replica old = startWarden("old");
        this.clients.within(5, old::isActive);
        Replica next = startWarden("new");
        this.clients.pass(5);
        String npc = old.client().playerId();
        int signals = this.signals.get();
        this.clients.pass(60);
        assertThat(this.signals.get()).isPositive().isEqualTo(signals);
        assertThat(next.client().status().standby()).isTrue();

        Puppet person = this.clients.server().puppet("ada");

        for (int i = 0; i < 40; i++) {
            String question = String.valueOf(i);
            old.scheduler().schedule(() -> person.direct(npc, question), Duration.ofMillis(250L * i));
        }
        this.clients.pass(2);
        old.context.close();
        this.clients.pass(10);

        assertThat(this.answers)
                .map((answer) -> answer.substring(4))
                .containsExactlyElementsOf(
                        IntStream.range(0, 40).mapToObj(String::valueOf).toList());
        assertThat(this.answers).startsWith("old 0").endsWith("new 39");
    }

    @Test
    void aProcessWithNoSpareStopsAtOnceAndFreesItsLock() {
        Replica only = startWarden("old");
        this.clients.within(5, only::isActive);
        Instant before = this.clients.server().clock().instant();

        only.context.close();

        assertThat(this.clients.server().clock().instant()).isBefore(before.plusMillis(500));
        this.clients.within(2, startWarden("new")::isActive);
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSES", "HANGS"})
    void aProcessThatCannotRenewStopsActingBeforeItsLockExpires(Database fault) {
        Replica replica = startWarden("old");
        this.clients.within(5, replica::isActive);
        Puppet person = this.clients.server().puppet("ada");

        replica.database = fault;
        this.clients.pass(8);
        person.direct(replica.client().playerId(), "early");
        this.clients.pass(3);
        person.direct(replica.client().playerId(), "late");
        this.clients.pass(10);

        assertThat(this.answers).containsExactly("old early");
        assertThat(replica.client().status().standby()).isTrue();
        replica.database = Database.WORKS;
        this.clients.within(5, replica::isActive);
    }

    @Test
    void aSpareTakesTheShardOfAProcessWhoseLockHasExpired() {
        Replica first = start(SHARDED);
        this.clients.within(5, () -> first.active().size() == 2);
        Replica second = start(SHARDED);
        this.clients.within(5, () -> second.active().size() == 2);
        Replica spare = start(SHARDED);

        first.database = Database.REFUSES;
        this.clients.pass(11);
        assertThat(first.fleet().bots()).isEmpty();
        expire(first);
        this.clients.within(5, () -> spare.active().equals(List.of("sheep-0", "sheep-2")));

        first.database = Database.WORKS;
        this.clients.pass(5);
        assertThat(first.fleet().bots()).isEmpty();
        second.context.close();
        assertThat(first.active()).containsExactly("sheep-1", "sheep-3");
    }

    @Test
    void aStandbyHandlesWhatCameWhileNobodyHadTheLock() {
        Replica old = startWarden("old");
        this.clients.within(5, old::isActive);
        Replica next = startWarden("new");
        Puppet person = this.clients.server().puppet("ada");
        this.clients.pass(5);
        person.direct(old.client().playerId(), "long ago");
        this.clients.pass(60);

        old.database = Database.REFUSES;
        this.clients.pass(11);
        person.direct(old.client().playerId(), "anyone?");
        this.clients.pass(4);
        expire(old);
        this.clients.within(5, next::isActive);
        this.clients.pass(1);

        assertThat(this.answers).containsExactly("old long ago", "new anyone?");
    }

    @Test
    void aRegistryThatCannotRenewCannotClaimShards() {
        assertThatException()
                .isThrownBy(() -> this.clients.start(List.of(DefaultLockRegistry.class), SHARDED))
                .withStackTraceContaining("not declared as a RenewableLockRegistry");
    }

    /** The database goes by the machine's clock, which virtual time does not move. */
    private void expire(Replica replica) {
        JdbcClient.create(this.database)
                .sql("UPDATE INT_LOCK SET EXPIRED_AFTER = TIMESTAMP '2000-01-01 00:00:00' WHERE CLIENT_ID = ?")
                .param(replica.id)
                .update();
    }

    private Replica startWarden(String name) {
        Replica replica = start(this.warden);
        replica.client()
                .on("dm.message", DirectMessage.class, (question) -> this.answers.add(name + " " + question.content()));
        return replica;
    }

    private Replica start(String... properties) {
        return new Replica(properties);
    }

    enum Database {
        WORKS,
        REFUSES,
        HANGS
    }

    /** One process, and its own way to the database. */
    private final class Replica extends DelegatingDataSource {

        final String id = UUID.randomUUID().toString();

        final ConfigurableApplicationContext context;

        volatile Database database = Database.WORKS;

        Replica(String... properties) {
            super(LockRegistryTests.this.database);
            this.context = LockRegistryTests.this.clients.start(
                    (context) -> {
                        context.registerBean(AsobiFrameTap.class, () -> this::tap);
                        context.registerBean(
                                DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(this));
                        context.registerBean(
                                DefaultLockRepository.class, () -> new DefaultLockRepository(this, this.id));
                        context.registerBean(
                                JdbcLockRegistry.class,
                                () -> new JdbcLockRegistry(context.getBean(DefaultLockRepository.class)));
                    },
                    List.of(),
                    StringUtils.addStringToArray(properties, "spring.lifecycle.timeout-per-shutdown-phase=30s"));
        }

        @Override
        public Connection getConnection() throws SQLException {
            while (this.database == Database.HANGS) {
                scheduler().pause(Duration.ofSeconds(1).toNanos());
            }
            if (this.database == Database.REFUSES) {
                throw new SQLException("Connection refused");
            }
            return super.getConnection();
        }

        Scheduler scheduler() {
            return this.context.getBean(ServerRuntime.class).environment().scheduler();
        }

        void tap(AsobiFrameTap.Event event) {
            if (event.kind() == AsobiFrameTap.Kind.SENT && "dm.send".equals(event.type())) {
                LockRegistryTests.this.signals.incrementAndGet();
            }
        }

        AsobiClient client() {
            return this.context.getBean(AsobiClient.class);
        }

        boolean isActive() {
            return client().status().ready();
        }

        AsobiFleet fleet() {
            return this.context.getBean(AsobiFleets.class).get("sheep");
        }

        List<String> active() {
            return fleet().bots().stream()
                    .filter((bot) -> bot.status().ready())
                    .map(AsobiClient::name)
                    .toList();
        }
    }
}
