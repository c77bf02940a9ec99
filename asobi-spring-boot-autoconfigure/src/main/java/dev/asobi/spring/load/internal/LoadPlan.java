package dev.asobi.spring.load.internal;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.support.internal.logging.LogText;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.StringUtils;

/**
 * What a run is to do. Every shard has the same plan.
 *
 * @param thresholds in their standard spelling, so that equal plans are equal however they were typed
 * @param timers the names of the Micrometer timers to measure too
 */
public record LoadPlan(
        String fleet, List<Stage> stages, List<String> thresholds, List<String> timers, boolean stopOnFailure) {

    /** A chart has no more points than this, however long the run. */
    private static final int MAX_POINTS = 300;

    public LoadPlan {
        List<Figure> figures = figures(timers);
        thresholds = thresholds.stream()
                .filter(StringUtils::hasText)
                .map((text) -> Threshold.parse(text, figures).toString())
                .toList();
    }

    private static List<Figure> figures(List<String> timers) {
        List<Figure> figures = new ArrayList<>(Figure.BUILT_IN);
        for (String timer : timers) {
            // Stored plans may have a timer of this name, which is older than the figure.
            if (Threshold.find(timer, List.of(Figure.BOT_FAILURES)) != null) {
                figures.remove(Figure.BOT_FAILURES);
            }
            check(
                    timer.matches("[\\w.-]+") && Threshold.find(timer, figures) == null,
                    "asobi.load.timers names '%s', which is already a figure or is no timer's name"
                            .formatted(LogText.of(timer)),
                    "Name each timer once, with letters, digits, '.', '-' and '_'");
            figures.add(new Figure(timer, timer, Figure.Kind.TIMES, Unit.MILLISECONDS, false));
        }
        return figures;
    }

    public List<Figure> figures() {
        return figures(this.timers);
    }

    public List<Threshold> parsedThresholds() {
        List<Figure> figures = figures();
        return this.thresholds.stream()
                .map((text) -> Threshold.parse(text, figures))
                .toList();
    }

    boolean hasThresholdOn(Figure figure) {
        return parsedThresholds().stream()
                .anyMatch((threshold) -> threshold.statistic().figure().equals(figure));
    }

    /** Says whether a threshold needs what only the operator plane tells. */
    public boolean needsOps() {
        return hasThresholdOn(Figure.SERVER_MEMORY) || hasThresholdOn(Figure.SERVER_RUN_QUEUE);
    }

    /** Returns the second of the run at which a stage's ramp begins, or for one past the last, at which the run ends. */
    public long startOf(int stage) {
        return this.stages.subList(0, stage).stream()
                .mapToLong((earlier) -> earlier.rampSeconds() + earlier.holdSeconds())
                .sum();
    }

    /** Returns the second of the run at which a stage's hold begins. */
    public long holdStartOf(int stage) {
        return startOf(stage) + this.stages.get(stage).rampSeconds();
    }

    public long seconds() {
        return startOf(this.stages.size());
    }

    public long secondsPerPoint() {
        return (seconds() + MAX_POINTS - 1) / MAX_POINTS;
    }

    /**
     * Returns the fleet's size at a time into a stage. A ramp goes evenly from the size before it, and rounds up so that its
     * last bot has time to get in before the hold.
     */
    int sizeAt(int stage, double seconds) {
        Stage current = this.stages.get(stage);
        int from = (stage > 0) ? this.stages.get(stage - 1).size() : 0;
        return (seconds >= current.rampSeconds())
                ? current.size()
                : from + (int) Math.ceil((current.size() - from) * seconds / current.rampSeconds());
    }

    /** A ramp to a size over all shards, and a hold at that size. */
    public record Stage(int size, long rampSeconds, long holdSeconds) {

        @Override
        public String toString() {
            return "{size: %d, ramp: %ds, hold: %ds}".formatted(this.size, this.rampSeconds, this.holdSeconds);
        }
    }
}
