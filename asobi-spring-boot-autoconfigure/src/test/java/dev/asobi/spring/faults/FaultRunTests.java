package dev.asobi.spring.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.support.TestProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.netty.util.ResourceLeakDetector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Bots play through faults picked from a seed, and must come out whole. The {@code fault-run} profile is the long form. */
@ExtendWith(OutputCaptureExtension.class)
@Tag("slow")
@Tag("long-run")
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

    @Test
    void botsComeOutWhole(CapturedOutput output) throws Exception {
        ResourceLeakDetector.Level level = ResourceLeakDetector.getLevel();
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.ADVANCED);
        try (TestProxy proxy = new TestProxy(this.server.url());
                Herd herd = new Herd(
                        this.clients,
                        BOTS,
                        PLAYER_LIMITS,
                        List.of(),
                        "asobi.url=http://127.0.0.1:" + proxy.port(),
                        "asobi.wire=" + System.getProperty("faults.wire", "json"))) {
            herd.warmUp();
            Footprint before = Footprint.measure(proxy);
            herd.errands.resting = false;

            Map<String, Integer> faults = inflictFaults(proxy, herd);
            proxy.links().forEach(TestProxy.Link::resume);
            Map<String, Long> refusals = this.server.state().refusals();
            long calm = System.nanoTime();
            herd.recover();
            long settled = System.nanoTime() - calm;

            Footprint after = awaitReturnTo(before, proxy);
            assertThat(output.getAll()).doesNotContain("LEAK:", "An Asobi timer failed", "has given up");
            System.out.printf(
                    "Fault run: %d bots, %d s, seed %d%n  faults %s%n  %d calls, %d failed, %d RPCs run, %d entity events%n  settled in %d s; refusals %s%n  before %s%n  after  %s%n",
                    BOTS,
                    SECONDS,
                    SEED,
                    faults,
                    herd.errands.started.get(),
                    herd.errands.failed.get(),
                    herd.errands.rpcsRun(),
                    herd.errands.entityEvents.sum(),
                    TimeUnit.NANOSECONDS.toSeconds(settled),
                    refusals,
                    before,
                    after);
        } finally {
            ResourceLeakDetector.setLevel(level);
        }
    }

    private Map<String, Integer> inflictFaults(TestProxy proxy, Herd herd) throws Exception {
        Mayhem mayhem = new Mayhem(SEED, this.server, herd).through(proxy);
        int steps = (int) Duration.ofSeconds(SECONDS).dividedBy(Mayhem.STEP);
        ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
        try {
            List<Future<?>> inflicted = new ArrayList<>();
            for (int step = 1; step <= steps; step++) {
                inflicted.add(
                        clock.schedule(mayhem.at(step, steps), step * Mayhem.STEP.toMillis(), TimeUnit.MILLISECONDS));
            }
            for (Future<?> fault : inflicted) {
                fault.get();
            }
        } finally {
            clock.shutdownNow();
        }
        return mayhem.counts();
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
}
