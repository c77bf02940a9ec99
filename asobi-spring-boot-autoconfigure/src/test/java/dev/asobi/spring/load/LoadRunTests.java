package dev.asobi.spring.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.contentOf;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.asobi.spring.autoconfigure.AsobiLoadAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.load.LoadResult.Check;
import dev.asobi.spring.load.LoadResult.Verdict;
import dev.asobi.spring.load.internal.report.ReportFolder;
import dev.asobi.spring.routine.Routine;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.FileSystemUtils;

/** Whole runs, in virtual time. */
class LoadRunTests {

    private static final String OPS_SECRET = "an-ops-secret-of-32-characters-0";

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((server) -> server.opsSecret(OPS_SECRET));

    @TempDir
    Path report;

    private ConfigurableApplicationContext context;

    @Test
    void aHealthyRunPassesWithEveryFigure() {
        AsobiLoad load =
                start(Walker.class, "asobi.ops.secret=" + OPS_SECRET, "asobi.load.thresholds=p99<250ms, ready>=99%");
        assertThat(this.context.getBean(AsobiFleet.class).size()).isZero();

        LoadResult result = load.run();

        assertThat(result.passed()).as(result.toString()).isTrue();
        assertThat(result.largestPassed()).isEqualTo(3);
        assertThat(result.stages().get(0).figures())
                .containsEntry("sign-in.count", 3d)
                .containsEntry("connect.count", 3d)
                .containsEntry("join.count", 3d)
                .containsEntry("ready", 100d)
                .containsEntry("tick-rate.min", 20d)
                .containsEntry("unanswered", 0d)
                .containsEntry("refusals", 0d)
                .containsKeys("heartbeat.p99", "server-memory.max", "server-run-queue.max", "lane-delay.p99")
                .hasEntrySatisfying(
                        "ack-lag.count", (count) -> assertThat(count).isCloseTo(600, withinPercentage(1)))
                .hasEntrySatisfying("bytes-in.rate", (rate) -> assertThat(rate).isGreaterThan(1000));
        assertThat(this.report.toFile().list()).containsExactlyInAnyOrder("report.json", "report.html", "junit.xml");
        assertThat(html()).doesNotContain("Outage from");
        assertThat(this.context.getBean(AsobiFleet.class).size()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"400", "3000"})
    void delayedAcksRaiseEachPercentileByTheDelay(long delay) {
        // Sent as a broadcast's tick arrives, an input waits exactly one broadcast.
        this.clients.server().faults().delayAcks(Duration.ofMillis(delay));

        Map<String, Double> figures = start(Reactor.class, "asobi.load.stages[0].ramp=10s")
                .run()
                .stages()
                .get(0)
                .figures();

        for (String percentile : List.of("p50", "p95", "p99")) {
            assertThat(figures.get("ack-lag." + percentile)).isCloseTo(150d + delay, withinPercentage(2));
        }
        assertThat(figures).containsEntry("unanswered", 0d);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "in the middle,              Walker,  20,  5,  0",
        "at the end,                 Walker,  20,  15, 0",
        "of bots that wait for it,   Reactor, 20,  5,  0",
        "at the end of such bots,    Reactor, 20,  15, 0",
        "that ends the sockets,      Walker,  120, 10, 3",
        "that ends them at the end,  Reactor, 120, 90, 3"
    })
    void aFreezeForAQuarterOfTheHoldFails(String name, String bot, int hold, int from, double reconnects) {
        AsobiLoad load = start(
                bot.equals("Walker") ? Walker.class : Reactor.class,
                "asobi.load.stages[0].hold=" + hold + "s",
                "asobi.load.thresholds=ack-lag.p95 < 1s");
        at(2 + from, () -> this.clients.server().faults().goSilent());
        at(2 + from + hold / 4, () -> this.clients.server().faults().resume());

        LoadResult result = load.run();

        assertThat(result.verdict()).isEqualTo(Verdict.BREACHED);
        Map<String, Double> figures = result.stages().get(0).figures();
        // A twentieth of the inputs fall in the first fifth of the freeze.
        assertThat(figures.get("ack-lag.p95")).isCloseTo(hold * 200d, withinPercentage(15));
        assertThat(figures).containsEntry("reconnects", reconnects);
    }

    @ParameterizedTest
    @CsvSource({"Walker, 12", "Walker, 10", "Reactor, 13", "Caller, 13", "Caller, 10"})
    void aFreezeIsChargedOnlyToItsOwnStage(String bot, int from) {
        AsobiLoad load = start(
                Map.of("Walker", Walker.class, "Reactor", Reactor.class, "Caller", Caller.class)
                        .get(bot),
                "asobi.load.stages[1].size=3",
                "asobi.load.stages[1].hold=15s",
                "asobi.load.stages[2].size=3",
                "asobi.load.stages[2].hold=15s",
                "asobi.load.thresholds=heartbeat.p95<1s, p99<1s, unanswered==0, tick-rate.min>=18");
        at(from, () -> this.clients.server().faults().goSilent());
        at(from + 9, () -> this.clients.server().faults().resume());

        LoadResult result = load.run();

        assertThat(result.stages())
                .as("%s", result.stages().stream().map(LoadResult.Stage::checks).toList())
                .extracting(LoadResult.Stage::verdict)
                .containsExactly(Verdict.BREACHED, Verdict.PASSED, Verdict.PASSED);
    }

    @ParameterizedTest
    @CsvSource({
        "CrashingRoutine,  CrashingRoutine.patrol threw IllegalStateException",
        "CrashingListener, CrashingListener.hear threw AssertionError"
    })
    void botsThatCrashAreCountedAndNamed(String bot, String name) {
        LoadResult result = start(bot.equals("CrashingRoutine") ? CrashingRoutine.class : CrashingListener.class)
                .run();

        assertThat(result.verdict()).isEqualTo(Verdict.UNTRUSTED);
        LoadResult.Stage stage = result.stages().get(0);
        assertThat(stage.figures().get("bot-failures"))
                .isGreaterThanOrEqualTo(3)
                .isEqualTo(stage.figures().get("bot-failures/" + name));
        assertThat(stage.doubts()).singleElement().asString().contains(name);
        assertThat(header()).contains(name);
    }

    @ParameterizedTest
    @CsvSource({"bot-failures < 1000, PASSED", "bot-failures == 0, BREACHED"})
    void aThresholdDecidesHowManyBotFailuresAreTooMany(String threshold, Verdict verdict) {
        assertThat(start(CrashingRoutine.class, "asobi.load.thresholds=" + threshold)
                        .run()
                        .verdict())
                .isEqualTo(verdict);
    }

    @Test
    void botsThatTheRunRemovesInMidCallHaveNotFailed() {
        this.clients.server().faults().delayNetwork(Duration.ofMillis(100));

        LoadResult result = start(FutureCaller.class, "asobi.load.stages[1].size=1", "asobi.load.stages[1].hold=3s")
                .run();

        assertThat(result.stages().get(1).figures()).containsEntry("bot-failures", 0d);
    }

    @Test
    void theReportOpensWithWhatBrokeAndMarksTheOutage() {
        AsobiLoad load = start(
                Walker.class,
                "asobi.load.stages[0].hold=3s",
                "asobi.load.stages[1].size=8",
                "asobi.load.stages[1].hold=10s",
                "asobi.load.stages[2].size=12",
                "asobi.load.stages[2].ramp=2s",
                "asobi.load.stages[2].hold=3s",
                "asobi.load.thresholds=ready>=50%, p99<250ms");
        at(8, () -> this.clients.server().faults().goSilent());
        at(12, () -> this.clients.server().faults().resume());

        LoadResult result = load.run();

        assertThat(result.stages().get(2).verdict()).isEqualTo(Verdict.PASSED);
        assertThat(result.largestPassed()).isEqualTo(3);
        assertThat(header())
                .containsSubsequence(
                        "Stage 2, with 8 bots, breached ack-lag.p99 &lt; 250ms (",
                        "Every stage of up to 3 bots passed.",
                        this.clients.server().url(),
                        "The generator kept up.")
                .doesNotContain("12 bots", "ready &gt;");
        // The bots are looked at as each second ends, and at 0:12 they have just been answered.
        assertThat(html()).contains("<title>Outage from 0:08 to 0:11</title>");
    }

    @Test
    void saysThatTheServerWasNeverReached() {
        AsobiLoad load = start(Walker.class, "asobi.load.stop-on-failure=true", "asobi.load.thresholds=p99<1s");
        this.clients.server().stop();

        assertThat(load.run().doubts()).singleElement().asString().startsWith("The server was never reached");
        assertThat(header()).contains("The server was never reached");
        assertThat(html()).contains("<title>Outage from 0:00 to 0:22</title>");
    }

    @Test
    void aServerThatRefusesEveryBotWasReached() {
        this.clients.ready(
                "asobi.auth.username=walkers-0", "asobi.auth.password=" + Clients.PASSWORD, "asobi.auth.register=true");

        LoadResult result = start(Walker.class, "asobi.load.stages[0].size=1").run();

        assertThat(result.doubts())
                .singleElement()
                .asString()
                .startsWith("No bot ever connected. Attempts failed with");
        assertThat(html()).doesNotContain("never reached", "Outage from");
    }

    @Test
    void aMergeInATestWaitsToBeCalled() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/stored/a107b7c/load"), this.report);

        AsobiLoad merge = this.clients
                .start(List.of(Load.class), "asobi.load.merge=" + this.report)
                .getBean(AsobiLoad.class);

        assertThat(this.report.resolve("report.html")).doesNotExist();
        assertThat(merge.run().stages()).hasSize(1);
        assertThat(html()).contains("merged from 2 shards");
    }

    @Test
    void stopsAtTheFirstStageThatFails() {
        AsobiLoad load = start(
                Walker.class,
                "asobi.load.stages[0].hold=3s",
                "asobi.load.stages[1].size=4",
                "asobi.load.stages[1].hold=3s",
                "asobi.load.stages[2].size=5",
                "asobi.load.stages[2].hold=3s",
                "asobi.load.stop-on-failure=true",
                "asobi.load.thresholds=p99<250ms");
        at(5, () -> this.clients.server().faults().delayAcks(Duration.ofMillis(500)));

        LoadResult result = load.run();

        assertThat(result.stages())
                .extracting(LoadResult.Stage::verdict)
                .containsExactly(Verdict.PASSED, Verdict.BREACHED);
        assertThat(result.largestPassed()).isEqualTo(3);
        assertThat(result.doubts()).isEmpty();
    }

    @Test
    void matchesHaveTheirOwnFiguresAndMetersButNoAckLag() {
        LoadResult.Stage stage = start(
                        Shopper.class,
                        "asobi.fleets.walkers.join.world=",
                        "asobi.fleets.walkers.join.queue=demo",
                        "asobi.load.stages[0].size=2",
                        "asobi.load.timers=shop.checkout",
                        "asobi.load.thresholds=p99<1s, state-interval.p99<=100ms, shop.checkout.p50<1s")
                .run()
                .stages()
                .get(0);

        assertThat(stage.checks())
                .containsExactly(
                        new Check("ack-lag.p99 < 1s", false, "no samples"),
                        new Check("state-interval.p99 <= 100ms", true, "100ms"),
                        new Check("shop.checkout.p50 < 1s", true, "42ms"));
        assertThat(stage.figures()).containsEntry("time-to-match.count", 2d).containsEntry("rpc.count", 40d);
        assertThat(stage.figures().keySet()).anyMatch((name) -> name.startsWith("refusals/"));
        MeterRegistry meters = this.context.getBean(MeterRegistry.class);
        assertThat(meters.get("asobi.match.wait")
                        .tag("client", "walkers")
                        .timer()
                        .count())
                .isEqualTo(2);
        assertThat(meters.get("asobi.match.state.interval")
                        .tag("client", "walkers")
                        .timer()
                        .mean(TimeUnit.MILLISECONDS))
                .isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(classes = {Blocker.class, FutureCaller.class, RoutineCaller.class})
    void botsThatSkipTheirBeatsDoNotPass(Class<?> bot) {
        this.clients.server().faults().delayNetwork(Duration.ofMillis(100));

        LoadResult result = start(bot).run();

        assertThat(result.verdict()).isEqualTo(Verdict.UNTRUSTED);
        assertThat(result.stages().get(0).doubts()).anyMatch((doubt) -> doubt.contains("of their schedules' beats"));
    }

    @Test
    void saysWhenTheAddressLimitsKeptAStageFromItsSize() {
        LoadResult result = start(Walker.class, "asobi.limits.registrations=0.1", "asobi.load.thresholds=ready>=99%")
                .run();

        assertThat(result.verdict()).isEqualTo(Verdict.UNTRUSTED);
        assertThat(result.stages().get(0).doubts())
                .singleElement()
                .asString()
                .contains("per-address limits", "rate_limits.register with asobi.limits.registrations");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closingTheApplicationStillWritesTheReport(boolean stopOnFailure) {
        AsobiLoad load = start(Walker.class, "asobi.load.stop-on-failure=" + stopOnFailure);
        at(6, this.context::close);

        LoadResult result = load.run();

        assertThat(result.verdict()).isEqualTo(Verdict.UNTRUSTED);
        assertThat(result.doubts()).containsExactly("The run was interrupted.");
        assertThat(header()).contains("The run was interrupted.", "The hold was cut short");
    }

    @Test
    void shardsBeginAtTheAgreedTimeAndMerge() {
        String startAt =
                "asobi.load.start-at=" + this.clients.server().clock().instant().plusSeconds(5);
        AsobiLoad first = start(Walker.class, startAt, "asobi.shard.count=2", "asobi.shard.index=0");
        at(1, first::run);
        LoadResult second = start(Walker.class, startAt, "asobi.shard.count=2", "asobi.shard.index=1")
                .run();
        this.clients.server().advance(Duration.ofSeconds(1));

        LoadResult merged = new ReportFolder(this.report).merge();

        assertThat(merged.passed()).isTrue();
        assertThat(second.stages().get(0).figures()).containsEntry("join.count", 1d);
        assertThat(merged.stages().get(0).figures()).containsEntry("join.count", 3d);
        assertThat(merged.stages().get(0).figures().get("ack-lag.count")).isCloseTo(600, withinPercentage(1));
    }

    @Test
    void aShardThatMissedPartOfAHoldSaysSo() {
        String startAt =
                "asobi.load.start-at=" + this.clients.server().clock().instant().minusSeconds(5);

        assertThat(start(Walker.class, startAt).run().stages().get(0).doubts())
                .contains("The application was ready 5 s after asobi.load.start-at, when the hold had begun.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            asobi.load.fleet=runners                   | asobi.load.fleet is 'runners', but asobi.fleets has [walkers]
            asobi.load.server=eu                       | asobi.load.server is 'eu'
            asobi.load.thresholds=lag.p99<1s           | The figures are ready, ack-lag
            asobi.load.treshold=p99<1s                 | asobi.load.treshold
            asobi.load.thresholds=server-memory<1GB    | Set asobi.ops.secret
            asobi.load.stages[0].hold=60               | asobi.load.stages[0].hold must be whole seconds
            asobi.load.stages[1].size=5                | A stage needs asobi.load.stages[1].hold
            asobi.shard.count=2                        | needs asobi.load.start-at
            asobi.load.start-at=2020-01-01T00:00+02:00 | is 2019-12-31T22:00:00Z, so the run is already over
            asobi.load.start-at=2020-01-01 00:00+0530  | is 2019-12-31T18:30:00Z, so the run is already over
            asobi.load.start-at=2099-01-01T00:00       | not a date and a time with a zone
            asobi.load.report=FILE/load                | The report cannot be written to
            """)
    void badInputFailsBeforeAnyLoadIsSent(String property, String message) throws IOException {
        String file = Files.createFile(this.report.resolve("file")).toString();

        assertThatException()
                .isThrownBy(() -> start(Walker.class, property.replace("FILE", file)))
                .satisfies((ex) -> assertThat(NestedExceptionUtils.getMostSpecificCause(ex))
                        .hasMessageContaining(message));
        this.clients.server().advance(Duration.ofSeconds(1));
        assertThat(this.clients.server().state().playerId("walkers-0")).isEmpty();
    }

    @Test
    void needsHdrHistogramOnlyWhenItIsAskedFor() {
        FilteredClassLoader without = new FilteredClassLoader("org.HdrHistogram");

        assertThat(this.clients
                        .start((context) -> context.setClassLoader(without), List.of(Load.class))
                        .getBeanNamesForType(AsobiLoad.class))
                .isEmpty();
        assertThatException()
                .isThrownBy(() -> this.clients.start(
                        (context) -> context.setClassLoader(without), List.of(Load.class), "asobi.load.fleet=walkers"))
                .withStackTraceContaining("Add org.hdrhistogram:HdrHistogram");
    }

    private AsobiLoad start(Class<?> bot, String... more) {
        List<String> properties = new ArrayList<>(List.of(
                "asobi.fleets.walkers.size=50",
                "asobi.fleets.walkers.secret=a-secret-for-the-fleet",
                "asobi.fleets.walkers.join.world=meadow",
                "asobi.load.fleet=walkers",
                "asobi.load.report=" + this.report,
                "asobi.load.stages[0].size=3",
                "asobi.load.stages[0].ramp=2s",
                "asobi.load.stages[0].hold=20s"));
        properties.addAll(List.of(more));
        this.context = this.clients.start(List.of(Load.class, bot), properties.toArray(String[]::new));
        return this.context.getBean(AsobiLoad.class);
    }

    private String html() {
        return contentOf(this.report.resolve("report.html").toFile(), StandardCharsets.UTF_8);
    }

    private String header() {
        return html().substring(html().indexOf("<header"), html().indexOf("</header>"));
    }

    private void at(int second, Runnable task) {
        this.context.getBean(ServerRuntime.class).environment().scheduler().schedule(task, Duration.ofSeconds(second));
    }

    @ImportAutoConfiguration({
        AsobiLoadAutoConfiguration.class,
        AsobiOpsAutoConfiguration.class,
        MetricsAutoConfiguration.class,
        CompositeMeterRegistryAutoConfiguration.class
    })
    static class Load {}

    @AsobiBot("walkers")
    static class Walker {

        private int step = 1;

        @AsobiScheduled("100ms")
        void walk(AsobiClient me) {
            this.step = -this.step;
            me.world().input(Map.of("dx", this.step));
        }
    }

    /** Sends only when it hears the world, and so falls silent with it. */
    @AsobiBot("walkers")
    static class Reactor {

        private int step = 1;

        @AsobiListener("world.tick")
        void react(AsobiClient me) {
            this.step = -this.step;
            me.world().input(Map.of("dx", this.step));
        }
    }

    /** Sends so much that the server, which counts it all at once after a freeze, discards some unanswered. */
    @AsobiBot("walkers")
    static class Caller extends Walker {

        @AsobiScheduled("500ms")
        void call(AsobiClient me) {
            me.rpc("shop.missing", Map.of(), Void.class);
        }
    }

    @AsobiBot("walkers")
    static class CrashingRoutine {

        @AsobiScheduled("1s")
        void patrol(Routine r) {
            throw new IllegalStateException("No route");
        }
    }

    @AsobiBot("walkers")
    static class CrashingListener {

        @AsobiListener("world.joined")
        void hear() {
            throw new AssertionError("Only in the ramp");
        }
    }

    @AsobiBot("walkers")
    static class Blocker {

        @AsobiScheduled("100ms")
        void ask(AsobiClient me) {
            me.presence("busy").join();
        }
    }

    @AsobiBot("walkers")
    static class FutureCaller {

        @AsobiScheduled("100ms")
        CompletableFuture<?> ask(AsobiClient me) {
            return me.presence("busy");
        }
    }

    @AsobiBot("walkers")
    static class RoutineCaller {

        @AsobiScheduled("100ms")
        void ask(AsobiClient me, Routine r) {
            r.await(me.presence("busy"));
        }
    }

    @AsobiBot("walkers")
    record Shopper(MeterRegistry meters) {

        @AsobiScheduled("1s")
        void shop(AsobiClient me) {
            this.meters.timer("shop.checkout", "bot", me.name()).record(Duration.ofMillis(42));
            me.rpc("shop.missing", Map.of(), Void.class);
        }
    }
}
