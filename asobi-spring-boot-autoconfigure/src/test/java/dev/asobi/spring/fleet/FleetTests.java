package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import jakarta.annotation.PreDestroy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

@ExtendWith(OutputCaptureExtension.class)
class FleetTests {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    private ConfigurableApplicationContext start(int size, List<Class<?>> beans, String... more) {
        return this.clients.start(
                beans,
                StringUtils.concatenateStringArrays(
                        new String[] {
                            "asobi.fleets.wolves.size=" + size,
                            "asobi.fleets.wolves.secret=pack-secret",
                            "asobi.fleets.wolves.join.world=meadow",
                            "asobi.fleets.wolves.join.resume-wait=50ms"
                        },
                        more));
    }

    private static AsobiFleet ready(ConfigurableApplicationContext context) {
        AsobiFleet fleet = context.getBean(AsobiFleet.class);
        fleet.awaitReady(PATIENCE);
        return fleet;
    }

    @ParameterizedTest
    @ValueSource(strings = {"account", "guest"})
    void theSameBotsComeBackWithNothingStored(String identity) {
        ConfigurableApplicationContext first = start(5, List.of(), "asobi.fleets.wolves.identity=" + identity);
        List<String> players =
                ready(first).bots().stream().map(AsobiClient::playerId).toList();
        first.close();
        assertThat(players).doesNotHaveDuplicates();
        assertThat(ready(start(5, List.of(), "asobi.fleets.wolves.identity=" + identity))
                        .bots())
                .extracting(AsobiClient::playerId)
                .isEqualTo(players);
    }

    @Test
    void withATokenStoreARestartSignsNobodyIn(@TempDir Path directory) {
        ConfigurableApplicationContext first = start(5, List.of(), "asobi.token-store.directory=" + directory);
        ready(first);
        first.close();
        ready(start(5, List.of(), "asobi.token-store.directory=" + directory));
        assertThat(this.server.traffic().requests("POST", "/api/v1/auth/login")).hasSize(5);
        assertThat(this.server.state().refreshes()).isZero();
    }

    @Test
    void aChangedSecretGivesOneMessageAndNoRetries(CapturedOutput output) {
        ConfigurableApplicationContext first = start(4, List.of());
        ready(first);
        first.close();
        AsobiFleet fleet =
                start(4, List.of(), "asobi.fleets.wolves.secret=another-secret").getBean(AsobiFleet.class);
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> fleet.awaitReady(PATIENCE))
                .withMessageContaining("has given up");
        await().until(() -> fleet.bots().stream().allMatch((bot) -> bot.state() == AsobiState.FAILED));
        assertThat(output.getOut())
                .containsOnlyOnce("has given up")
                .contains("secret")
                .doesNotContain("another-secret");
        assertThat(this.server.traffic().requests("POST", "/api/v1/auth/register"))
                .hasSize(8);
    }

    @Test
    void shardsSplitAFleetWithNoOverlap() {
        List<AsobiFleet> shards = IntStream.range(0, 3)
                .mapToObj((index) -> ready(start(7, List.of(), "asobi.shard.count=3", "asobi.shard.index=" + index)))
                .toList();
        assertThat(shards.get(1).bots()).extracting(AsobiClient::name).containsExactly("wolves-1", "wolves-4");
        assertThat(shards.get(1).bot(4)).isPresent();
        assertThat(Stream.of(-1, 3, 7).map(shards.get(1)::bot)).allMatch(Optional::isEmpty);
        assertThat(this.server.state().connectedPlayers()).hasSize(7);
        assertThat(this.server.state().openSockets()).isEqualTo(7);
        shards.get(1).resize(8);
        assertThat(shards.get(1).bots())
                .extracting(AsobiClient::name)
                .containsExactly("wolves-1", "wolves-4", "wolves-7");
    }

    @Test
    void eachBotHasItsOwnInstanceUntilItIsRetired() {
        ConfigurableApplicationContext context = start(3, List.of(Den.class, Wolf.class));
        AsobiFleet fleet = ready(context);
        Den den = context.getBean(Den.class);
        assertThat(den.fleet).isSameAs(fleet);
        await().untilAsserted(() -> assertThat(den.hunting)
                .containsOnly("0 wolves-0 wolves-0", "1 wolves-1 wolves-1", "2 wolves-2 wolves-2"));
        assertThat(den.heard).containsOnly("wolves-0", "wolves-1", "wolves-2");
        AsobiClient last = fleet.bot(2).orElseThrow();
        fleet.resize(2);
        await().until(() ->
                last.state() == AsobiState.CLOSED && this.server.state().openSockets() == 2);
        assertThat(den.retired).containsExactly("wolves-2");
        fleet.resize(4);
        await().until(() -> den.hunting.contains("3 wolves-3 wolves-3"));
        fleet.awaitReady(PATIENCE);
        String player = fleet.bot(0).orElseThrow().playerId();
        context.close();
        assertThat(den.retired).containsExactlyInAnyOrder("wolves-2", "wolves-0", "wolves-1", "wolves-2", "wolves-3");
        assertThat(this.server.traffic().frames(player, "presence.update"))
                .as("a farewell from the destroy callback")
                .hasSize(1);
        assertThatIllegalArgumentException().isThrownBy(() -> fleet.resize(-1)).withMessageContaining("1,000,000");
    }

    @Test
    void botsSurviveStopThenStartAndAreRetiredOnce() {
        ConfigurableApplicationContext context = start(2, List.of(Den.class, Wolf.class));
        AsobiFleet fleet = ready(context);
        Den den = context.getBean(Den.class);
        context.stop();
        await().until(() -> this.server.state().openSockets() == 0);
        den.hunting.clear();
        context.start();
        await().until(() -> den.hunting.size() == 2);
        assertThat(den.retired).isEmpty();
        assertThat(fleet.readyCount()).isEqualTo(2);
        context.stop();
        context.close();
        assertThat(Clients.failure(fleet.bots().get(0).connect()).code()).isEqualTo("closed");
        assertThat(den.retired).containsExactlyInAnyOrder("wolves-0", "wolves-1");
    }

    @Test
    void botsThatHangOrThrowDisturbNoOther() {
        ConfigurableApplicationContext context =
                start(12, List.of(Troubled.class, Kennel.class), "asobi.health.max-ack-lag=1s");
        Kennel kennel = context.getBean(Kennel.class);
        AsobiFleet fleet = context.getBean(AsobiFleet.class);
        await().until(() ->
                IntStream.range(Troubled.HANGING + 1, 12).allMatch((index) -> kennel.beats.get(index) > 20));
        await().untilAsserted(() -> {
            assertThat(fleet.bot(0).orElseThrow().status().problem()).contains("held its lane");
            assertThat(fleet.readyCount()).isEqualTo(12 - Troubled.HANGING);
        });
        kennel.release.countDown();
        fleet.awaitReady(PATIENCE);
    }

    @Test
    void aFleetGetsBackAfterACutARestartAndAnAbsence() {
        AsobiFleet fleet = ready(start(20, List.of()));
        List<Runnable> faults = List.of(this.server.faults()::cutAll, this.server::restart, () -> {
            this.server.stop();
            await().until(() -> fleet.bots().stream()
                    .allMatch((bot) -> String.valueOf(bot.status().problem()).contains("Cannot connect")));
            this.server.start();
        });
        for (Runnable fault : faults) {
            long connects = this.server.state().connects();
            fault.run();
            await().until(() -> this.server.state().connects() == connects + 20);
            fleet.awaitReady(PATIENCE);
            fleet.bots()
                    .forEach((bot) ->
                            assertThat(bot.world().input(Map.of("dx", 1))).isPresent());
            await().until(() ->
                    fleet.bots().stream().allMatch((bot) -> bot.status().pendingInputs() == 0));
        }
        assertThat(this.server.state().refusals()).doesNotContainKeys("join_rate_limited", "rate_limited");
    }

    @Test
    void aWaitingFleetDoesNotStarveTheServicesOwnClient(CapturedOutput output) {
        try (Clients virtual = Clients.inVirtualTime()) {
            AsobiClient client = virtual.ready(
                    "asobi.fleets.wolves.size=200",
                    "asobi.fleets.wolves.secret=pack-secret",
                    "asobi.fleets.wolves.join.world=meadow",
                    "asobi.limits.logins=4",
                    "asobi.limits.connects=4");
            virtual.server().faults().expireAllTokens(client.playerId());
            virtual.cutAndAwaitReturn(client);
            AsobiFleet fleet = virtual.contextOf(client).getBean(AsobiFleet.class);
            assertThat(fleet.readyCount()).isLessThan(100);
            assertThatExceptionOfType(AsobiTimeoutException.class)
                    .isThrownBy(() -> fleet.awaitReady(Duration.ZERO))
                    .withMessageContaining("of the 200 bots of wolves");
            Clients.await()
                    .untilAsserted(() -> assertThat(output.getOut())
                            .containsPattern("Fleet wolves: \\d+ of 200 bots are ready, about \\d+ s to go"));
        }
    }

    @Test
    void aBotThatWouldGetTheServicesClientFailsAtStartUp() {
        assertThatThrownBy(() -> start(1, List.of(Mistaken.class), Clients.newPlayer()))
                .hasMessageContaining("its field 'client' would get the service's client");
    }

    static class Den {

        final Set<String> hunting = ConcurrentHashMap.newKeySet();

        final Set<String> heard = ConcurrentHashMap.newKeySet();

        final List<String> retired = new CopyOnWriteArrayList<>();

        final AsobiFleet fleet;

        Den(@Qualifier("wolves") AsobiFleet fleet) {
            this.fleet = fleet;
        }

        @AsobiListener(value = "world.joined", fleet = "wolves")
        void joined(AsobiClient bot) {
            this.heard.add(bot.name());
        }
    }

    @AsobiBot("wolves")
    record Wolf(
            Den den,
            int index,
            AsobiClient me,
            @Value("${greeting:3}") int notTheIndex) {

        @AsobiScheduled("10ms")
        void hunt() {
            this.den.hunting.add(this.index + " " + this.me.name() + " " + MDC.get("asobi.client")
                    + ((this.notTheIndex == 3) ? "" : " wrong"));
        }

        @PreDestroy
        void retire() {
            this.me.presence("gone");
            this.den.retired.add(MDC.get("asobi.client"));
        }
    }

    static class Kennel {

        final CountDownLatch release = new CountDownLatch(1);

        final AtomicIntegerArray beats = new AtomicIntegerArray(12);
    }

    @AsobiBot("wolves")
    record Troubled(Kennel kennel, int index) {

        /** More than the pool starts with. */
        static final int HANGING = 6;

        @AsobiScheduled("10ms")
        void beat() throws InterruptedException {
            if (this.index < HANGING) {
                this.kennel.release.await();
            }
            Assert.state(this.index != HANGING, "This one always throws");
            this.kennel.beats.incrementAndGet(this.index);
        }
    }

    @AsobiBot("wolves")
    static class Mistaken {

        @Autowired
        AsobiClient client;
    }
}
