package dev.asobi.spring.load.internal;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run measured, from which its result and its reports follow. It is stored in {@code report.json},
 * whose keys are the components of this record and of those in it, so none of them may be renamed.
 *
 * @param urls the addresses that the shards loaded, which reports from before {@code bot-failures} do not have
 * @param shard the shard that measured it, or {@code null} once the shards are merged
 * @param stages the stages whose hold began
 * @param timeline one point for every {@link LoadPlan#secondsPerPoint()} from the start
 * @param endedBy why the run ended before its plan did, if it did
 */
public record Recording(
        LoadPlan plan,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> urls,
        Instant start,
        @Nullable Integer shard,
        int shardCount,
        List<Stage> stages,
        List<Measurements.Packed> timeline,
        List<String> endedBy) {

    /** How the entry of {@link #endedBy} for {@code stop-on-failure} begins. Stored reports have this text. */
    static final String STOPPED_ON_FAILURE = "It stopped after stage ";

    public LoadResult evaluate() {
        List<LoadResult.Stage> judged = new ArrayList<>();
        for (Stage stage : this.stages) {
            LoadResult.Stage result = stage.evaluate(this.plan, judged.size());
            if (predatesBotFailures()) {
                Figure.BOT_FAILURES
                        .statistics()
                        .forEach((each) -> result.figures().remove(each.toString()));
            }
            judged.add(result);
        }
        List<Verdict> verdicts = judged.stream().map(LoadResult.Stage::verdict).toList();
        boolean hasFailed = !verdicts.stream().allMatch(Verdict.PASSED::equals);
        List<String> warnings = Stream.concat(
                        this.endedBy.stream().filter((why) -> !(hasFailed && why.contains(STOPPED_ON_FAILURE))),
                        neverConnected().stream())
                .toList();
        Verdict verdict = verdict(
                verdicts.contains(Verdict.BREACHED), verdicts.contains(Verdict.UNTRUSTED) || !warnings.isEmpty());
        return new LoadResult(verdict, largestPassed(judged), List.copyOf(judged), warnings);
    }

    /** Says whether a release that did not count them wrote this, so that none counted does not mean none. */
    boolean predatesBotFailures() {
        return this.urls.isEmpty();
    }

    private static int largestPassed(List<LoadResult.Stage> stages) {
        int smallestFailed = stages.stream()
                .filter((stage) -> stage.verdict() != Verdict.PASSED)
                .mapToInt(LoadResult.Stage::size)
                .min()
                .orElse(Integer.MAX_VALUE);
        return stages.stream()
                .mapToInt(LoadResult.Stage::size)
                .filter((size) -> size < smallestFailed)
                .max()
                .orElse(0);
    }

    private Optional<String> neverConnected() {
        Measurements all = new Measurements(0);
        this.timeline.forEach((point) -> point.counts().forEach(all::add));
        if (all.count(Measurements.PLANNED) == 0
                || all.count(Figure.READY.name()) > 0
                || all.count(Figure.FRAMES_IN.name()) > 0) {
            return Optional.empty();
        }
        Set<String> reasons = all.details(Figure.FAILED_CONNECTS.name()).keySet();
        if (reasons.equals(Set.of(Measurements.NO_ANSWER))) {
            return Optional.of("The server was never reached. Check that it is running, and that the URL is right.");
        }
        return Optional.of("No bot ever connected."
                + (reasons.isEmpty() ? "" : " Attempts failed with: " + String.join(", ", reasons) + "."));
    }

    private static Verdict verdict(boolean isBreached, boolean hasWarnings) {
        return isBreached ? Verdict.BREACHED : hasWarnings ? Verdict.UNTRUSTED : Verdict.PASSED;
    }

    /** What one stage measured, and why that may not be valid. */
    public record Stage(Measurements.Packed measured, List<ValidityWarning> doubts) {

        public LoadResult.Stage evaluate(LoadPlan plan, int index) {
            Measurements measured = this.measured.unpack();
            List<Threshold> thresholds = plan.parsedThresholds();
            List<LoadResult.Check> checks = thresholds.stream()
                    .map((threshold) -> threshold.evaluate(measured))
                    .toList();
            List<Statistic> statistics = new ArrayList<>();
            plan.figures().forEach((figure) -> statistics.addAll(figure.statistics()));
            thresholds.forEach((threshold) -> statistics.add(threshold.statistic()));
            Map<String, Double> figures = new LinkedHashMap<>();
            for (Statistic statistic : statistics) {
                statistic.in(measured).ifPresent((value) -> figures.put(statistic.toString(), value));
            }
            for (Figure figure : plan.figures()) {
                measured.details(figure.name())
                        .forEach((reason, count) -> figures.put(figure.name() + "/" + reason, (double) count));
            }
            boolean isBreached = !checks.stream().allMatch(LoadResult.Check::held)
                    && this.doubts.stream().noneMatch(ValidityWarning::explainsBreach);
            return new LoadResult.Stage(
                    plan.stages().get(index).size(),
                    verdict(isBreached, !this.doubts.isEmpty()),
                    checks,
                    this.doubts.stream().map(ValidityWarning::text).toList(),
                    figures);
        }
    }
}
