package dev.asobi.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real client, on the embedded server's clock. */
class VirtualTimeTests {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final EmbeddedAsobiServer server = this.clients.server();

    @Test
    void schedulesHeartbeatsAndRefreshesFollowTheClock() {
        AsobiClient client = this.clients.ready(List.of(Beats.class));
        List<Instant> beats = this.clients.contextOf(client).getBean(Beats.class).times;
        beats.clear();
        this.server.advance(Duration.ofMinutes(55));
        assertThat(beats).hasSize(55 * 6);
        assertThat(Duration.between(beats.get(0), beats.get(1))).hasSeconds(10);
        assertThat(this.server.traffic().frames(client.playerId(), "session.heartbeat"))
                .hasSizeBetween(55 * 6, 55 * 6 + 1);
        assertThat(this.server.state().refreshes()).isOne();
        assertThat(this.server.state().connects()).isOne();
    }

    @Test
    void nothingHappensUntilTheTestWaits() {
        AsobiClient client = this.clients.client(List.of());
        assertThat(this.server.traffic().requests()).isEmpty();
        client.connect().join();
        assertThat(this.server.state().connectedPlayers()).containsExactly(client.playerId());
    }

    @Test
    void callsTakeTheNetworksDelayAndTimeOutOnTheClock() {
        AsobiClient client = this.clients.ready();
        this.server.faults().delayNetwork(Duration.ofMillis(40));
        assertThat(timeOf(() -> client.world().list().join())).hasMillis(80);
        assertThat(timeOf(() -> client.api().players().get(client.playerId()))).hasMillis(80);
        this.server.faults().goSilent();
        assertThat(timeOf(() ->
                        assertThat(Clients.failure(client.world().list())).isInstanceOf(AsobiTimeoutException.class)))
                .hasSeconds(10);
        assertThat(timeOf(() -> assertThatThrownBy(() -> client.api().players().get("any"))
                        .isInstanceOf(AsobiTimeoutException.class)))
                .hasSeconds(10);
    }

    @Test
    void aStoppedServerRefusesAndItsClientsComeBack() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        this.server.stop();
        assertThatThrownBy(() -> client.api().players().get("any"))
                .isInstanceOfSatisfying(
                        AsobiConnectionException.class,
                        (ex) -> assertThat(ex.mayHaveRun()).isFalse());
        assertThat(client.state()).isEqualTo(AsobiState.RECONNECTING);
        this.server.start();
        this.server.advanceUntil(() -> client.world().view().self().isPresent(), MINUTE);
    }

    @Test
    void aStalledSocketIsGivenUpAndStaysHalfOpenUntilItIsIdle() {
        AsobiClient client = this.clients.ready();
        assertThat(timeOf(() -> this.server.advanceUntil(
                        Clients.returned(client, () -> this.server.faults().goSilent(client.playerId())), MINUTE)))
                .isBetween(Duration.ofSeconds(25), Duration.ofSeconds(26));
        assertThat(this.server.state().openSockets()).isEqualTo(2);
        this.server.advance(Duration.ofSeconds(36));
        assertThat(this.server.state().openSockets()).isOne();
    }

    @Test
    void theServersLimitsPaceAFleet() {
        try (EmbeddedAsobiServer stock =
                        EmbeddedAsobiServer.builder().virtualTime(true).start();
                AsobiServer bots = wolves(stock, 30).build()) {
            bots.start();
            Instant start = stock.clock().instant();
            bots.fleets().get("wolves").awaitReady(Duration.ofMinutes(5));
            assertThat(Duration.between(start, stock.clock().instant())).isGreaterThan(Duration.ofSeconds(20));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"join", "http", "allOf", "latch"})
    void aListenerCanBlockOnAReply(String how) {
        AsobiClient client = this.clients.ready();
        this.server.faults().delayNetwork(Duration.ofMillis(50));
        List<Duration> waits = new ArrayList<>();
        client.on(
                "match.knock",
                AsobiFrame.class,
                (frame) -> waits.add(timeOf(() -> {
                    switch (how) {
                        case "join" -> client.world().list().join();
                        case "http" -> client.api().players().get(client.playerId());
                        case "allOf" ->
                            CompletableFuture.allOf(
                                            client.world().list(),
                                            client.match().list())
                                    .join();
                        default -> {
                            CountDownLatch answered = new CountDownLatch(1);
                            client.world().list().thenRun(answered::countDown);
                            awaitQuietly(answered);
                        }
                    }
                })));
        this.server.push(client.playerId(), "match.knock", Map.of());
        this.server.push(client.playerId(), "match.knock", Map.of());
        this.server.advance(Duration.ofSeconds(1));
        assertThat(waits).containsExactly(Duration.ofMillis(100), Duration.ofMillis(100));
    }

    @Test
    void aListenerThatBlocksOnTheOutsideFailsTheTestAndIsNamed() {
        // Loads the classes first, which can take longer than the strict limit.
        this.clients.ready("asobi.join.world=meadow");
        try (EmbeddedAsobiServer strict = EmbeddedAsobiServer.builder()
                        .virtualTime(true)
                        .addressLimits(false)
                        .blockingLimit(Duration.ofSeconds(2))
                        .start();
                AsobiServer bots = wolves(strict, 1).build()) {
            bots.start();
            bots.fleets().get("wolves").awaitReady(MINUTE);
            AsobiClient wolf = bots.fleets().get("wolves").bots().get(0);
            wolf.on("match.knock", AsobiFrame.class, (frame) -> awaitQuietly(new CountDownLatch(1)));
            strict.push(wolf.playerId(), "match.knock", Map.of());
            assertThatIllegalStateException()
                    .isThrownBy(() -> strict.advance(MINUTE))
                    .withMessageContaining("2000 ms of real time")
                    .withStackTraceContaining("awaitQuietly");
        }
    }

    @Test
    void aRoutinesThreadWaitsOnTheClockAndCanBeInterrupted() {
        ClientEnvironment environment = ((DefaultAsobiClient) this.clients.ready()).environment();
        List<Duration> pauses = new ArrayList<>();
        CompletableFuture<Thread> thread = environment.newFuture();
        environment.workers().routines().execute(() -> {
            thread.complete(Thread.currentThread());
            while (!Thread.currentThread().isInterrupted()) {
                pauses.add(timeOf(() -> environment.scheduler().pause(TimeUnit.SECONDS.toNanos(2))));
            }
        });
        this.server.advance(Duration.ofSeconds(5));
        thread.join().interrupt();
        this.server.advance(MINUTE);
        assertThat(pauses).map(Duration::toMillis).containsExactly(2000L, 2000L, 1000L);
    }

    @Test
    void oneSeedGivesOneRunEvenSideBySide() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            List<Future<List<String>>> runs = threads.invokeAll(List.of(() -> run(7), () -> run(7), () -> run(8)));
            assertThat(runs.get(0).get())
                    .hasSizeGreaterThan(1000)
                    .containsExactlyElementsOf(runs.get(1).get())
                    .isNotEqualTo(runs.get(2).get());
        } finally {
            threads.shutdown();
        }
    }

    /** Returns every frame of bots that walk at random, block on calls, and lose their sockets and their server. */
    private static List<String> run(long seed) {
        List<String> frames = new ArrayList<>();
        try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
                        .virtualTime(true)
                        .seed(seed)
                        .networkDelay(Duration.ofMillis(15))
                        .start();
                AsobiServer bots = wolves(server, 4)
                        .bean(
                                AsobiFrameTap.class,
                                (event) -> frames.add(event.time() + " " + event + " " + event.text()))
                        .build()) {
            for (AsobiClient wolf : bots.fleets().get("wolves").bots()) {
                wolf.on("world.tick", AsobiFrame.class, (tick) -> {
                    wolf.world().input(Map.of("dx", server.random().nextInt(-5, 6)));
                    if (server.random().nextInt(10) == 0) {
                        wolf.world()
                                .list()
                                .exceptionally((failure) -> List.of())
                                .join();
                    }
                });
            }
            bots.start();
            Puppet hero = server.puppet("hero").enterWorld("meadow");
            server.advance(Duration.ofSeconds(15));
            hero.input(Map.of("x", 100));
            server.faults().cutAll();
            server.advance(Duration.ofSeconds(10));
            server.restart();
            server.advance(Duration.ofSeconds(10));
        }
        return frames;
    }

    @Test
    void playsWithNoSpring() {
        try (EmbeddedAsobiServer server =
                        EmbeddedAsobiServer.builder().virtualTime(true).start();
                AsobiServer bots = AsobiServer.builder(server.url())
                        .beans(server.clientBeans())
                        .credentials(AsobiCredentials.password("warden", "correct-horse")
                                .orRegister())
                        .property("asobi.join.world", "meadow")
                        .build()) {
            bots.start();
            server.advanceUntil(() -> bots.client().world().view().self().isPresent(), Duration.ofSeconds(5));
        }
    }

    private static AsobiServer.Builder wolves(EmbeddedAsobiServer server, int size) {
        return AsobiServer.builder(server.url())
                .beans(server.clientBeans())
                .property("asobi.fleets.wolves.size", size)
                .property("asobi.fleets.wolves.secret", "s3cret")
                .property("asobi.fleets.wolves.join.world", "meadow");
    }

    private Duration timeOf(Runnable action) {
        Instant start = this.server.clock().instant();
        action.run();
        return Duration.between(start, this.server.clock().instant());
    }

    private static void awaitQuietly(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }

    static class Beats {

        final List<Instant> times = new ArrayList<>();

        private final Clock clock;

        Beats(Clock clock) {
            this.clock = clock;
        }

        @AsobiScheduled("10s")
        void beat() {
            this.times.add(this.clock.instant());
        }
    }
}
