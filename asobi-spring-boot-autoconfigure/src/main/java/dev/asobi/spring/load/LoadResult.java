package dev.asobi.spring.load;

import java.util.List;
import java.util.Map;

/**
 * What a load run found. Components may be added to these records, so their constructors are outside the compatibility
 * promise.
 *
 * <p>The report's folder gets three files. Those of an earlier run are deleted at start-up.
 *
 * <ul>
 *   <li>{@code report.html}: What broke first, the server's URL, whether the generator kept up, each threshold against
 *       its figure, charts that mark outages, and every figure. It opens offline.
 *   <li>{@code junit.xml}: One test case for each threshold in each stage, for CI to show. A breach is a failure, a
 *       reason for distrust is an error, and a stage that did not run is skipped.
 *   <li>{@code report.json}: {@code version}, which is 1, and the boolean {@code passed}; the {@code verdict},
 *       {@code largestPassed}, {@code doubts} and {@code stages} of a {@code LoadResult}; and under {@code recording}
 *       the plan and the histograms.
 * </ul>
 *
 * <p>The histograms are in HdrHistogram's compressed encoding, as Base64. They hold thousandths of a figure's unit, so
 * times are in microseconds.
 *
 * <p>In the figures of a stage, times are in milliseconds, shares in percent and sizes in bytes.
 *
 * @param verdict breached if any stage was, and passed only if every stage ran and passed
 * @param largestPassed the largest size up to which every stage passed, or 0 if the smallest did not
 * @param stages the stages whose hold began, in order
 * @param doubts why the run as a whole cannot be trusted, apart from the doubts of its stages
 */
public record LoadResult(Verdict verdict, int largestPassed, List<Stage> stages, List<String> doubts) {

    /** {@return whether every threshold held in every stage, in a run that can be trusted} */
    public boolean passed() {
        return this.verdict == Verdict.PASSED;
    }

    /** How a run or a stage came out. */
    public enum Verdict {

        /** Every threshold held. */
        PASSED,

        /** A threshold did not hold, or had no samples. */
        BREACHED,

        /** The figures do not show what the server can do at that size. */
        UNTRUSTED
    }

    /**
     * One stage.
     *
     * @param size the bots that it planned, over all shards
     * @param verdict how it came out
     * @param checks each threshold against its figure
     * @param doubts what speaks against its figures
     * @param figures those that have samples, by names such as {@code ack-lag.p99}. Times are in milliseconds, shares in
     *     percent and sizes in bytes.
     */
    public record Stage(
            int size, Verdict verdict, List<Check> checks, List<String> doubts, Map<String, Double> figures) {}

    /**
     * One threshold in one stage.
     *
     * @param threshold the threshold in its standard spelling
     * @param held whether the figure met it
     * @param measured the figure with its unit, or {@code no samples}
     */
    public record Check(String threshold, boolean held, String measured) {}
}
