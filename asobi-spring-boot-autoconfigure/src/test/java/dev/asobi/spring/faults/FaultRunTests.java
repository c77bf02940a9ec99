package dev.asobi.spring.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.Subscription;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.support.TestProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.ResourceLeakDetector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** Bots play through faults picked from a seed, and must come out whole. The {@code fault-run} profile is the long form. */
@ExtendWith(OutputCaptureExtension.class)
class FaultRunTests {

    private static final int BOTS = Integer.getInteger("faults.bots", 28);

    private static final int SECONDS = Integer.getInteger("faults.seconds", 10);

    private static final long SEED = Long.getLong("faults.seed", 1);

    /** The join limit can keep a bot out for over a minute, which the short form cannot wait for. */
    private static final boolean PLAYER_LIMITS = SECONDS > 60;

    private static final Duration TO_SETTLE = Duration.ofMinutes(PLAYER_LIMITS ? 4 : 1);

    /** Room for caches that fill, classes that load and pools that start their threads late. */
    private static final Footprint SLACK = new Footprint(12 * 1024, 4 * 1024, 4, 0);

    @RegisterExtension
    final Clients clients = new Clients(
            (server) -> server.limits(PLAYER_LIMITS).addressLimits(false).historySize(0));

    private final EmbeddedAsobiServer server = this.clients.server();

    private final Errands errands = new Errands();

    private List<AsobiFleet> fleets;

    private int waves;

    @Test
    void botsComeOutWhole(CapturedOutput output) throws Exception {
        ResourceLeakDetector.Level level = ResourceLeakDetector.getLevel();
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.ADVANCED);
        this.server.rpc("ledger.note", this.errands::note);
        try (TestProxy proxy = new TestProxy(this.server.url());
                ConfigurableApplicationContext application = start(proxy)) {
            this.fleets = application.getBean(AsobiFleets.class).all();
            await().atMost(TO_SETTLE).until(() -> this.errands.rpcsRun() > BOTS / 2);
            settle();
            Footprint before = Footprint.measure(proxy);
            this.errands.resting = false;

            Map<String, Integer> faults = inflictFaults(proxy);
            proxy.links().forEach(TestProxy.Link::resume);
            Map<String, Long> refusals = this.server.state().refusals();
            this.server.reset();
            this.server.rpc("ledger.note", this.errands::note);
            long calm = System.nanoTime();
            settle();
            long settled = System.nanoTime() - calm;

            assertThat(this.errands.ranTwice).as("RPCs that ran twice").isEmpty();
            assertThat(this.errands.ranThoughSaidNotTo())
                    .as("RPCs that ran although mayHaveRun() was false")
                    .isEmpty();
            assertThat(this.errands.unexpected).isEmpty();
            assertThat(application.getBean(MeterRegistry.class).find("asobi.reconnects").counters().stream()
                            .mapToDouble(Counter::count)
                            .sum())
                    .isGreaterThanOrEqualTo(BOTS);
            Footprint after = awaitReturnTo(before, proxy);
            assertThat(output.getAll()).doesNotContain("LEAK:", "An Asobi timer failed", "has given up");
            System.out.printf(
                    "Fault run: %d bots, %d s, seed %d%n  faults %s%n  %d calls, %d failed, %d RPCs run, %d entity events%n  settled in %d s; refusals %s%n  before %s%n  after  %s%n",
                    BOTS,
                    SECONDS,
                    SEED,
                    faults,
                    this.errands.started.get(),
                    this.errands.failed.get(),
                    this.errands.rpcsRun(),
                    this.errands.entityEvents.sum(),
                    TimeUnit.NANOSECONDS.toSeconds(settled),
                    refusals,
                    before,
                    after);
        } finally {
            ResourceLeakDetector.setLevel(level);
        }
    }

    private ConfigurableApplicationContext start(TestProxy proxy) {
        List<String> properties = new ArrayList<>(List.of(
                "asobi.url=http://127.0.0.1:" + proxy.port(),
                "asobi.heartbeat.interval=2s",
                "asobi.heartbeat.timeout=6s",
                "asobi.request-timeout=5s",
                "asobi.reconnect.initial-delay=250ms",
                "asobi.reconnect.max-delay=2s",
                "asobi.wire=" + System.getProperty("faults.wire", "json")));
        Map.of("plain", "meadow", "resumed", "meadow_ttl")
                .forEach((fleet, mode) -> Stream.of("size=" + BOTS / 2, "secret=fault-run", "join.world=" + mode)
                        .forEach((setting) -> properties.add("asobi.fleets." + fleet + "." + setting)));
        if (!PLAYER_LIMITS) {
            properties.addAll(List.of("asobi.limits.joins=0", "asobi.limits.resyncs=0"));
        }
        return this.clients.start(
                (context) -> context.registerBean(Errands.class, () -> this.errands),
                List.of(Walker.InPlainWorld.class, Walker.InResumingWorld.class),
                properties.toArray(String[]::new));
    }

    private Map<String, Integer> inflictFaults(TestProxy proxy) throws Exception {
        List<String> settlers = this.fleets.stream()
                .flatMap((fleet) -> IntStream.range(0, fleet.size())
                        .filter(Walker::isSettler)
                        .mapToObj((index) -> fleet.bot(index).orElseThrow().playerId()))
                .toList();
        Mayhem mayhem = new Mayhem(
                SEED, this.server, proxy, bots().map(AsobiClient::playerId).toList(), settlers);
        int steps = (int) Duration.ofSeconds(SECONDS).dividedBy(Mayhem.STEP);
        int stepsBetweenLarge = Math.min(450, steps / 4 + 1);
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        try {
            List<Future<?>> inflicted = new ArrayList<>();
            for (int step = 1; step <= steps; step++) {
                Runnable fault = (step % stepsBetweenLarge == 0) ? mayhem::large : mayhem::small;
                inflicted.add(clock.schedule(fault, step * Mayhem.STEP.toMillis(), TimeUnit.MILLISECONDS));
            }
            for (Future<?> fault : inflicted) {
                fault.get();
            }
        } finally {
            clock.shutdownNow();
        }
        return mayhem.counts();
    }

    /** Lets the bots walk on until all are back and heard, then stops them and compares every view with the server's. */
    private void settle() {
        await().atMost(TO_SETTLE).pollInterval(Duration.ofMillis(200)).untilAsserted(() -> {
            assertThat(bots())
                    .allSatisfy((bot) ->
                            assertThat(bot.status().problem()).as(bot.name()).isNull());
            assertThat(this.server.state().openSockets()).isEqualTo(BOTS);
        });
        List<CompletableFuture<Void>> heard =
                bots().map(FaultRunTests::threeAcks).toList();
        await().atMost(TO_SETTLE).until(() -> heard.stream().allMatch(CompletableFuture::isDone));
        this.errands.resting = true;
        // Twice, since the first round can overlap the last steps.
        waveInPlace();
        waveInPlace();
        await().atMost(TO_SETTLE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
            assertThat(this.errands.finished.get()).as("futures completed").isEqualTo(this.errands.started.get());
            bots().forEach(this::assertWhole);
        });
    }

    /** Nothing on the wire tells a player that stands still from its motionless twin in a keyframe, until the player changes. */
    private void waveInPlace() {
        Map<String, Object> wave = Map.of("set", Map.of("waves", ++this.waves));
        bots().forEach((bot) -> bot.world().input(wave));
        await().atMost(TO_SETTLE)
                .until(() -> bots().allMatch((bot) -> bot.status().pendingInputs() == 0));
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

    private static Footprint awaitReturnTo(Footprint before, TestProxy proxy) {
        AtomicReference<Footprint> last = new AtomicReference<>();
        await().atMost(TO_SETTLE).pollInterval(Duration.ofSeconds(1)).untilAsserted(() -> {
            Footprint now = Footprint.measure(proxy);
            last.set(now);
            assertThat(now.heapKb()).as("heap").isLessThanOrEqualTo(before.heapKb() + SLACK.heapKb());
            assertThat(now.directKb()).as("direct memory").isLessThanOrEqualTo(before.directKb() + SLACK.directKb());
            assertThat(now.threads()).as("threads").isLessThanOrEqualTo(before.threads() + SLACK.threads());
            assertThat(now.webSockets()).as("sockets").isEqualTo(before.webSockets());
        });
        return last.get();
    }

    private Stream<AsobiClient> bots() {
        return this.fleets.stream().flatMap((fleet) -> fleet.bots().stream());
    }
}
