package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.util.StringUtils;

/** What becomes of matches, leases and policies when the application stops. */
class FleetShutdownTests {

    private static final String TIMEOUT = "spring.lifecycle.timeout-per-shutdown-phase";

    private static final String[] FLEET = {
        "asobi.ops.secret=sesame", "asobi.fleets.extras.secret=town-secret", "asobi.fleets.extras.size=6"
    };

    private static final String[] BACKFILL = {
        "asobi.fleets.extras.backfill.queue=party", "asobi.fleets.extras.backfill.after=1s"
    };

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((builder) ->
            builder.game(Path.of("src/test/resources/games/company")).opsSecret("sesame"));

    private final EmbeddedAsobiServer server = this.clients.server();

    private ConfigurableApplicationContext context;

    private AsobiFleet fleet;

    private void start(String... properties) {
        start(new MapPropertySource("test", Map.of(TIMEOUT, "30s")), properties);
    }

    private void start(PropertySource<?> timeout, String... properties) {
        this.context = this.clients.start(
                (context) -> context.getEnvironment().getPropertySources().addFirst(timeout),
                List.of(Counts.class, Player.class),
                StringUtils.concatenateStringArrays(FLEET, properties));
        this.fleet = this.context.getBean(AsobiFleets.class).get("extras");
        this.fleet.awaitReady(Duration.ofSeconds(30));
    }

    private Puppet personInAMatch() {
        Puppet ada = this.server.puppet("ada").queue("party");
        this.server.advanceUntil(() -> ada.matchId().isPresent(), Duration.ofSeconds(10));
        this.server.advance(Duration.ofSeconds(1));
        return ada;
    }

    private long botsInMatches() {
        return this.fleet.bots().stream()
                .filter((bot) -> this.server.state().matchOf(bot.playerId()).isPresent())
                .count();
    }

    /** Runs a step while the test's own thread is held in the shutdown. */
    @SuppressWarnings("unchecked")
    private CompletableFuture<Void> after(int seconds, Runnable step) {
        Executor later = (task) -> ((BiFunction<Runnable, Long, ?>)
                        this.server.clientBeans().get("asobiVirtualScheduler"))
                .apply(task, Duration.ofSeconds(seconds).toNanos());
        return CompletableFuture.runAsync(step, later);
    }

    private Duration timeOf(Runnable step) {
        Instant start = this.server.clock().instant();
        step.run();
        return Duration.between(start, this.server.clock().instant());
    }

    @Test
    void aMatchIsPlayedToItsEndWhileIdleBotsTakeNoNewWork() {
        start(BACKFILL);
        Puppet ada = personInAMatch();
        Counts counts = this.context.getBean(Counts.class);
        after(1, () -> {
            this.server.puppet("bob").queue("party");
            counts.steps.set(0);
            counts.beats.set(0);
        });
        CompletableFuture<Void> checked = after(11, () -> {
            assertThat(botsInMatches()).isEqualTo(3);
            assertThat(this.server.state().queuedPlayers()).hasSize(1);
            assertThat(counts.steps).hasValueBetween(27, 33);
            assertThat(counts.beats).hasValueBetween(27, 33);
        });
        after(12, () -> this.server.faults().finish(ada.matchId().orElseThrow(), Map.of()));
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(12), Duration.ofSeconds(14));
        assertThat(checked).isCompleted();
    }

    @Test
    void aMatchThatItsPeopleLeaveIsNotWaitedFor() {
        start(BACKFILL);
        Puppet ada = personInAMatch();
        after(2, ada::disconnect);
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(2), Duration.ofSeconds(15));
    }

    @Test
    void aMatchThatOutlastsTheLimitIsLeftInTime() {
        start(BACKFILL);
        personInAMatch();
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(24), Duration.ofSeconds(25));
        assertThat(botsInMatches()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"join.queue=party", "join.match=trio"})
    void botsThatFindTheirOwnMatchesFinishOneAndBeginNoOther(String join) {
        start("asobi.fleets.extras.size=4", "asobi.fleets.extras." + join);
        this.server.advanceUntil(() -> botsInMatches() == 4, Duration.ofSeconds(10));
        this.server.advance(Duration.ofSeconds(1));
        after(
                5,
                () -> this.fleet.bots().stream()
                        .flatMap((bot) -> this.server.state().matchOf(bot.playerId()).stream())
                        .distinct()
                        .toList()
                        .forEach((match) -> this.server.faults().finish(match, Map.of())));
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(5), Duration.ofSeconds(6));
        assertThat(this.server.state().queuedPlayers()).isEmpty();
        assertThat(botsInMatches()).isZero();
    }

    @Test
    void aLeaseIsWaitedForAndNoOtherIsGiven() {
        start();
        BotLease lease = this.fleet.lease(2);
        CompletableFuture<Void> checked = after(6, () -> {
            assertThat(lease.bots()).hasSize(2).allMatch((bot) -> bot.status().problem() == null);
            assertThatThrownBy(() -> this.fleet.lease(1)).hasMessageContaining("stopped");
        });
        after(7, lease::close);
        assertThat(timeOf(this.context::close)).isBetween(Duration.ofSeconds(7), Duration.ofSeconds(8));
        assertThat(checked).isCompleted();
    }

    @Test
    void aTestDoesNotWaitForAMatchWhateverTheApplicationsFilesSay() {
        start(new OriginTrackedMapPropertySource("application.yml", Map.of(TIMEOUT, "5m")), BACKFILL);
        personInAMatch();
        assertThat(timeOf(this.context::close)).isLessThan(Duration.ofMillis(500));
    }

    @Test
    void aBuiltServerTakesTheSameLimit() {
        AsobiServer built = AsobiServer.builder(this.server.url())
                .beans(this.server.clientBeans())
                .property("asobi.fleets.extras.secret", "town-secret")
                .property("asobi.fleets.extras.size", 1)
                .property(TIMEOUT, "10s")
                .build();
        built.start();
        built.fleets().get("extras").awaitReady(Duration.ofSeconds(30));
        assertThat(built.fleets().get("extras").lease(1).bots())
                .extracting(AsobiClient::name)
                .hasSize(1);
        assertThat(timeOf(built::close)).isBetween(Duration.ofSeconds(8), Duration.ofSeconds(9));
    }

    static class Counts {

        final AtomicInteger steps = new AtomicInteger();

        final AtomicInteger beats = new AtomicInteger();
    }

    @AsobiBot("extras")
    record Player(Counts counts) {

        @AsobiRoutine
        void play(Routine routine) {
            while (true) {
                this.counts.steps.incrementAndGet();
                routine.sleep(Duration.ofSeconds(1));
            }
        }

        @AsobiScheduled("1s")
        void beat() {
            this.counts.beats.incrementAndGet();
        }
    }
}
