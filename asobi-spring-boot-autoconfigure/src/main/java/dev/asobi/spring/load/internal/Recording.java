package dev.asobi.spring.load.internal;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a run measured, from which its result and its reports follow. It is stored in {@code report.json}.
 *
 * @param shard the shard that measured it, or {@code null} once the shards are merged
 * @param stages the stages whose hold began
 * @param timeline one point for every {@link LoadPlan#secondsPerPoint()} from the start
 * @param endedBy why the run ended before its plan did, if it did
 */
record Recording(
        LoadPlan plan,
        Instant start,
        @Nullable Integer shard,
        int shardCount,
        List<Stage> stages,
        List<Measurements.Packed> timeline,
        List<String> endedBy) {

    LoadResult judge() {
        List<LoadResult.Stage> judged = new ArrayList<>();
        for (Stage stage : this.stages) {
            judged.add(stage.judge(this.plan, judged.size()));
        }
        List<Verdict> verdicts = judged.stream().map(LoadResult.Stage::verdict).toList();
        boolean stoppedAsPlanned =
                this.plan.stopOnFailure() && verdicts.stream().anyMatch((verdict) -> verdict != Verdict.PASSED);
        List<String> doubts = stoppedAsPlanned ? List.of() : this.endedBy;
        int largestPassed = judged.stream()
                .filter((stage) -> stage.verdict() == Verdict.PASSED)
                .mapToInt(LoadResult.Stage::size)
                .max()
                .orElse(0);
        Verdict verdict =
                verdict(verdicts.contains(Verdict.BREACHED), verdicts.contains(Verdict.UNTRUSTED) || !doubts.isEmpty());
        return new LoadResult(verdict, largestPassed, List.copyOf(judged), doubts);
    }

    private static Verdict verdict(boolean isBreached, boolean isDoubted) {
        return isBreached ? Verdict.BREACHED : isDoubted ? Verdict.UNTRUSTED : Verdict.PASSED;
    }

    record Stage(Measurements.Packed measured, List<Doubt> doubts) {

        LoadResult.Stage judge(LoadPlan plan, int index) {
            Measurements measured = this.measured.unpack();
            List<Threshold> thresholds = plan.parsedThresholds();
            List<LoadResult.Check> checks = thresholds.stream()
                    .map((threshold) -> threshold.check(measured))
                    .toList();
            List<Statistic> statistics = new ArrayList<>();
            plan.figures().forEach((figure) -> statistics.addAll(figure.statistics()));
            thresholds.forEach((threshold) -> statistics.add(threshold.statistic()));
            Map<String, Double> figures = new LinkedHashMap<>();
            for (Statistic statistic : statistics) {
                statistic.in(measured).ifPresent((value) -> figures.put(statistic.toString(), value));
            }
            measured.details(Figure.REFUSALS.name())
                    .forEach((reason, count) -> figures.put(Figure.REFUSALS.name() + "/" + reason, (double) count));
            boolean isBreached = !checks.stream().allMatch(LoadResult.Check::held)
                    && this.doubts.stream().noneMatch(Doubt::explainsBreach);
            return new LoadResult.Stage(
                    plan.stages().get(index).size(),
                    verdict(isBreached, !this.doubts.isEmpty()),
                    checks,
                    this.doubts.stream().map(Doubt::text).toList(),
                    figures);
        }
    }
}
