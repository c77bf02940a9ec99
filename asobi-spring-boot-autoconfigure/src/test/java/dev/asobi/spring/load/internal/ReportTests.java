package dev.asobi.spring.load.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import dev.asobi.spring.load.internal.report.ReportFolder;
import dev.asobi.spring.load.internal.report.Summary;
import dev.asobi.spring.support.internal.AsobiSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.FileSystemUtils;
import org.w3c.dom.Element;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTests {

    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private static final LoadPlan PLAN = plan("p99 < 250ms");

    @TempDir
    Path path;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100 | none      | PASSED    |
            300 | none      | BREACHED  |
            100 | cpu       | UNTRUSTED | The generator was the limit: it used 95% of its CPU
            300 | cpu       | UNTRUSTED | The generator was the limit
            300 | pauses    | UNTRUSTED | stood still for 10% of the hold
            100 | lanes     | UNTRUSTED | their code waited 1s to run
            100 | beats     | UNTRUSTED | skipped 25% of their schedules' beats
            300 | beats     | BREACHED  | skipped 25%
            100 | unready   | UNTRUSTED | on average 50% of its bots were ready
            300 | line      | UNTRUSTED | Raise the server's rate_limits.auth with asobi.limits.logins
            300 | dead line | BREACHED  | did not keep its size
            """)
    void aDoubtVoidsAPassAndOnlyTheBreachThatItCouldCause(long lag, String trouble, Verdict verdict, String warning) {
        LoadResult result = recording(PLAN, 0, 1, (collector) -> {
                    collector.time(Figure.ACK_LAG, lag * 1_000_000);
                    cause(trouble, collector);
                })
                .evaluate();

        assertThat(result.verdict()).isEqualTo(verdict);
        assertThat(result.largestPassed()).isEqualTo((verdict == Verdict.PASSED) ? 10 : 0);
        assertThat(result.stages().get(0).doubts())
                .hasSize((warning != null) ? 1 : 0)
                .allMatch((text) -> text.contains(warning));
    }

    private static void cause(String trouble, SampleCollector collector) {
        collector.count(Measurements.PLANNED, 10);
        collector.count(Figure.READY, (trouble.equals("unready") || trouble.endsWith("line")) ? 5 : 10);
        switch (trouble) {
            case "cpu" -> collector.level(Figure.GENERATOR_CPU, 95, 1);
            case "pauses" -> collector.count(Measurements.PAUSED, 100);
            case "lanes" -> collector.time(Figure.LANE_DELAY, 1_000_000_000);
            case "beats" -> {
                collector.count(Measurements.SCHEDULED_RUNS, 100);
                collector.count(Figure.SKIPPED_BEATS, 25);
            }
            case "line", "dead line" -> {
                collector.count(Measurements.AWAITING_PERMIT, 5);
                collector.count(Measurements.AWAITING_PERMIT + "/logins", 5);
                collector.time(Figure.CONNECT, 1000);
                collector.count(Figure.FAILED_CONNECTS, trouble.equals("line") ? 0 : 5);
            }
            default -> {}
        }
    }

    @Test
    void twoShardsMergeToTheFiguresOfOneRunOverTheSameSamples() {
        Consumer<SampleCollector> quick = (collector) -> samples(collector, 9000, 100);
        Consumer<SampleCollector> slow = (collector) -> samples(collector, 300, 2000);
        write(recording(PLAN, 0, 2, quick));
        write(recording(PLAN, 1, 2, slow));

        LoadResult merged = new ReportFolder(this.path).merge();

        assertThat(merged).isEqualTo(recording(PLAN, 0, 1, quick.andThen(slow)).evaluate());
        assertThat(merged.stages().get(0).figures()).containsEntry("ack-lag.count", 9300d);
        assertThat(this.path.resolve("report.html"))
                .content()
                .contains("merged from 2 shards", "ws://node-0, ws://node-1");
    }

    private static void samples(SampleCollector collector, int count, long longestMillis) {
        new SplittableRandom(count)
                .longs(count, 0, longestMillis * 1_000_000)
                .forEach((lag) -> collector.time(Figure.ACK_LAG, lag));
        collector.count(Figure.REFUSALS, "world_full", count);
    }

    @Test
    void aPassWithNoThresholdsSaysSo() {
        assertThat(Summary.of(recording(plan(" "), 0, 1, (collector) -> {}).evaluate()))
                .startsWith("Load run: passed. Every stage of up to 10 bots passed, but no thresholds were set.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            100 | cpu  | Stage 1, with 10 bots, cannot be trusted.
            300 | cpu  | Stage 1, with 10 bots, missed ack-lag.p99 < 250ms (300ms), but cannot be trusted.
            900 | none | Stage 1, with 10 bots, breached ack-lag.p99 < 250ms (900ms) and 1 more.
            """)
    void theFirstFindingNamesTheStageAndItsThreshold(long lag, String trouble, String finding) {
        LoadPlan plan = new LoadPlan("walkers", PLAN.stages(), List.of("p99<250ms", "max<500ms"), List.of(), false);

        LoadResult result = recording(plan, 0, 1, (collector) -> {
                    collector.time(Figure.ACK_LAG, lag * 1_000_000);
                    cause(trouble, collector);
                })
                .evaluate();

        assertThat(Summary.findings(result)).containsExactly(finding, "No stage passed.");
    }

    @Test
    void oneStrugglingShardIsNamed() {
        write(recording(PLAN, 0, 2, (collector) -> cause("none", collector)));
        write(recording(PLAN, 1, 2, (collector) -> cause("cpu", collector)));

        assertThat(new ReportFolder(this.path).merge().stages().get(0).doubts())
                .singleElement()
                .asString()
                .startsWith("Shard 1: The generator was the limit");
        assertThat(this.path.resolve("report.html")).content().contains("The generator did not keep up in stage 1.");
    }

    @Test
    void theReportsOfReleaseA107b7cStillMerge() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/stored/a107b7c/load"), this.path);
        double acks = Stream.of("shard-0", "shard-1")
                .map((shard) -> new JsonMapper().readTree(this.path.resolve(shard + "/report.json")))
                .mapToDouble(
                        (json) -> json.at("/stages/0/figures/ack-lag.count").doubleValue())
                .sum();

        LoadResult merged = new ReportFolder(this.path).merge();

        assertThat(merged.doubts()).isEmpty();
        assertThat(merged.stages().get(0).checks())
                .contains(new LoadResult.Check("bot.failures.p99 < 1s", false, "no samples"));
        assertThat(merged.stages().get(0).figures()).containsEntry("ack-lag.count", acks);
        assertThat(this.path.resolve("report.html")).content().contains("a server whose URL was not recorded");
    }

    @Test
    void aReportThatCountedNoBotFailuresDoesNotClaimThatThereWereNone() {
        Recording run = recording(PLAN, 0, 1, (collector) -> {});
        Recording old = new Recording(PLAN, List.of(), START, 0, 1, run.stages(), run.timeline(), List.of());

        assertThat(run.evaluate().stages().get(0).figures()).containsEntry("bot-failures", 0d);
        assertThat(old.evaluate().stages().get(0).figures()).doesNotContainKey("bot-failures");
    }

    @Test
    void aMergeRefusesByNameWhatIsNotOneWholeRun() throws IOException {
        assertRefused("holds a report.json");
        write(recording(PLAN, 0, 3, (collector) -> {}));
        assertRefused("no report of shard 1, shard 2");
        write(recording(plan("p99 < 1s"), 1, 3, (collector) -> {}));
        assertRefused("Shard 1 ran a different plan: its asobi.load.thresholds is [ack-lag.p99 < 1s]");
        Path copy = Files.createDirectory(this.path.resolve("copy")).resolve("report.json");
        Files.copy(this.path.resolve("shard-0/report.json"), copy);
        assertRefused("are both reports of shard 0");
        Files.writeString(copy, "{\"version\": 2}");
        assertRefused(copy + " cannot be read as a shard's report: it is not of version 1");
        Files.writeString(copy, "{\"version\": 1, \"recor");
        assertRefused(copy + " cannot be read");
    }

    private void assertRefused(String message) {
        assertThatExceptionOfType(AsobiSetupException.class)
                .isThrownBy(new ReportFolder(this.path)::merge)
                .withMessageContaining(message);
    }

    @Test
    void theThreeReportsAgreeAndKeepTheGamesTextAsText() throws Exception {
        write(recording(PLAN, 0, 1, (collector) -> {
            collector.time(Figure.ACK_LAG, 300_000_000);
            collector.count(Figure.REFUSALS, "<script>alert(1)</script>", 1);
            collector.count(Figure.BOT_FAILURES, "<script>alert(2)</script>", 1);
            collector.count(Figure.BYTES_IN, 4_500_000);
        }));

        JsonNode json = new JsonMapper().readTree(this.path.resolve("report.json"));
        assertThat(json.propertyNames())
                .containsExactly("version", "passed", "verdict", "largestPassed", "doubts", "stages", "recording");
        assertThat(json.path("version").intValue()).isEqualTo(1);
        assertThat(json.path("passed").booleanValue()).isFalse();
        assertThat(json.at("/stages/0/figures/ack-lag.p99").doubleValue()).isEqualTo(300);
        assertThat(json.at("/recording/stages/0/measured/histograms/ack-lag").asString())
                .startsWith("HIST");
        assertThat(this.path.resolve("report.html"))
                .content()
                .contains("<h1>Threshold breached</h1>", "ack-lag.p99 &lt; 250ms", "✗ 300ms", "&lt;script&gt;")
                .contains(">4.29MB (4.29MB/s)</td>", ">5MB/s</text>")
                .doesNotContain("<script", "http:", "https:", "NaN");
        Element suite = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(this.path.resolve("junit.xml").toFile())
                .getDocumentElement();
        assertThat(suite.getAttribute("failures")).isEqualTo("1");
        assertThat(((Element) suite.getElementsByTagName("failure").item(0)).getAttribute("message"))
                .isEqualTo("ack-lag.p99 < 250ms (300ms)");
    }

    private void write(Recording recording) {
        new ReportFolder(this.path)
                .ofShard(recording.shard(), recording.shardCount())
                .write(recording);
    }

    private static LoadPlan plan(String threshold) {
        return new LoadPlan("walkers", List.of(new LoadPlan.Stage(10, 0, 1)), List.of(threshold), List.of(), false);
    }

    private static Recording recording(LoadPlan plan, int shard, int shards, Consumer<SampleCollector> samples) {
        SampleCollector collector = new SampleCollector();
        samples.accept(collector);
        Measurements measured = collector.collect();
        Recording.Stage stage = new Recording.Stage(measured.pack(), ValidityWarning.forStage(measured, plan));
        return new Recording(
                plan,
                List.of("ws://node-" + shard),
                START,
                shard,
                shards,
                List.of(stage),
                List.of(measured.pack()),
                List.of());
    }
}
