package dev.asobi.spring.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.Subscription;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** The bots of a fault run, in either kind of time, and what must hold of them afterwards. */
final class Herd implements AutoCloseable {

    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

    final Errands errands = new Errands();

    private final EmbeddedAsobiServer server;

    private final ConfigurableApplicationContext application;

    private final List<AsobiFleet> fleets;

    private final int size;

    private final Duration toSettle;

    private int waves;

    /** Starts the bots. With {@code playerLimits} they keep to the limits on joins and resyncs, and may take minutes to settle. */
    Herd(Clients clients, int size, boolean playerLimits, List<Class<?>> beans, String... more) {
        this.server = clients.server().rpc("ledger.note", this.errands::note);
        this.size = size;
        this.toSettle = Duration.ofMinutes(playerLimits ? 4 : 1);
        List<String> properties = new ArrayList<>(List.of(
                "asobi.heartbeat.interval=2s",
                "asobi.heartbeat.timeout=6s",
                "asobi.request-timeout=5s",
                "asobi.reconnect.initial-delay=250ms",
                "asobi.reconnect.max-delay=2s",
                "asobi.fleets.plain.join.world=meadow",
                "asobi.fleets.resumed.join.world=meadow_ttl"));
        for (String fleet : List.of("plain", "resumed")) {
            properties.add("asobi.fleets." + fleet + ".size=" + size / 2);
            properties.add("asobi.fleets." + fleet + ".secret=fault-run");
        }
        if (!playerLimits) {
            properties.addAll(List.of("asobi.limits.joins=0", "asobi.limits.resyncs=0"));
        }
        properties.addAll(List.of(more));
        this.application = clients.start(
                (context) -> context.registerBean(Errands.class, () -> this.errands),
                Stream.concat(Stream.of(Walker.InPlainWorld.class, Walker.InResumingWorld.class), beans.stream())
                        .toList(),
                properties.toArray(String[]::new));
        this.fleets = this.application.getBean(AsobiFleets.class).all().stream()
                .sorted(Comparator.comparing(AsobiFleet::name))
                .toList();
    }

    <T> T bean(Class<T> type) {
        return this.application.getBean(type);
    }

    /** Waits until the bots have played for a while and are whole, and leaves them resting. */
    void warmUp() {
        eventually(() -> assertThat(this.errands.rpcsRun()).isGreaterThan(this.size / 2));
        settle();
    }

    List<String> players() {
        return bots().map(AsobiClient::playerId).toList();
    }

    List<String> settlers() {
        return this.fleets.stream()
                .flatMap((fleet) -> IntStream.range(0, fleet.size())
                        .filter(Walker::isSettler)
                        .mapToObj((index) -> fleet.bot(index).orElseThrow().playerId()))
                .toList();
    }

    /** Lifts the server's faults, and asserts that the bots come out whole and that no call was lost or repeated. */
    void recover() {
        this.server.reset();
        settle();
        assertThat(this.errands.ranTwice).as("RPCs that ran twice").isEmpty();
        assertThat(this.errands.ranThoughSaidNotTo())
                .as("RPCs that ran although mayHaveRun() was false")
                .isEmpty();
        assertThat(this.errands.unexpected).isEmpty();
        assertThat(this.application.getBean(MeterRegistry.class).find("asobi.reconnects").counters().stream()
                        .mapToDouble(Counter::count)
                        .sum())
                .isGreaterThanOrEqualTo(this.size);
    }

    /** Lets the bots walk on until all are back and heard, then stops them and compares every view with the server's. */
    private void settle() {
        eventually(() -> {
            assertThat(bots())
                    .allSatisfy((bot) ->
                            assertThat(bot.status().problem()).as(bot.name()).isNull());
            assertThat(this.server.state().openSockets()).isEqualTo(this.size);
        });
        List<CompletableFuture<Void>> heard = bots().map(Herd::threeAcks).toList();
        eventually(() -> assertThat(heard).allMatch(CompletableFuture::isDone));
        this.errands.resting = true;
        // Twice, since the first round can overlap the last steps.
        waveInPlace();
        waveInPlace();
        eventually(() -> {
            assertThat(this.errands.finished.get()).as("futures completed").isEqualTo(this.errands.started.get());
            bots().forEach(this::assertWhole);
        });
    }

    /** Nothing on the wire tells a player that stands still from its motionless twin in a keyframe, until the player changes. */
    private void waveInPlace() {
        Map<String, Object> wave = Map.of("set", Map.of("waves", ++this.waves));
        bots().forEach((bot) -> bot.world().input(wave));
        eventually(() -> assertThat(bots()).allMatch((bot) -> bot.status().pendingInputs() == 0));
    }

    private static CompletableFuture<Void> threeAcks(AsobiClient bot) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        AtomicInteger acks = new AtomicInteger();
        Subscription subscription = bot.on("world.ack", WorldAck.class, (ack) -> {
            if (acks.incrementAndGet() == 3) {
                done.complete(null);
            }
        });
        return done.thenRun(subscription::close);
    }

    private void assertWhole(AsobiClient bot) {
        assertThat(bot.status().problem()).as(bot.name()).isNull();
        assertThat(bot.status().pendingInputs()).as(bot.name()).isZero();
        Map<String, List<Double>> truth = new TreeMap<>();
        this.server
                .state()
                .visibleEntities(bot.playerId())
                .forEach((id, entity) -> truth.put(
                        id,
                        List.of(entity.path("x").asDouble(), entity.path("y").asDouble())));
        Map<String, List<Double>> view = new TreeMap<>();
        bot.world().view().entities().forEach((entity) -> view.put(entity.id(), List.of(entity.x(), entity.y())));
        assertThat(view)
                .as("the view of %s (%s)", bot.name(), bot.playerId())
                .containsKey(bot.playerId())
                .containsExactlyInAnyOrderEntriesOf(truth);
    }

    private void eventually(Runnable assertions) {
        if (!this.server.isVirtualTime()) {
            await().atMost(this.toSettle).pollInterval(CHECK_INTERVAL).untilAsserted(assertions::run);
            return;
        }
        Instant deadline = this.server.clock().instant().plus(this.toSettle);
        while (catchThrowable(assertions::run) != null
                && this.server.clock().instant().isBefore(deadline)) {
            this.server.advance(CHECK_INTERVAL);
        }
        assertions.run();
    }

    private Stream<AsobiClient> bots() {
        return this.fleets.stream().flatMap((fleet) -> fleet.bots().stream());
    }

    @Override
    public void close() {
        this.application.close();
    }
}
