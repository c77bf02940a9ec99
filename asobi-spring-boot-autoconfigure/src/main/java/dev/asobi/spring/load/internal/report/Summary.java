package dev.asobi.spring.load.internal.report;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import dev.asobi.spring.load.internal.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A result in words, the same on the console and in the reports. */
public final class Summary {

    private Summary() {}

    public static String of(LoadResult result) {
        StringBuilder text = new StringBuilder("Load run: %s.".formatted(label(result.verdict())));
        findings(result).forEach((finding) -> text.append(' ').append(finding));
        text.append(System.lineSeparator());
        for (LoadResult.Stage stage : result.stages()) {
            text.append("  %s: %s%n".formatted(bots(stage.size()), label(stage.verdict())));
            stage.checks()
                    .forEach((check) ->
                            text.append("    %-6s %s%n".formatted(check.held() ? "ok" : "FAILED", of(check))));
            stage.doubts().forEach((warning) -> text.append("    %s%n".formatted(warning)));
        }
        return text.toString();
    }

    public static String of(LoadResult.Check check) {
        return "%s (%s)".formatted(check.threshold(), check.measured());
    }

    public static String label(Verdict verdict) {
        return switch (verdict) {
            case PASSED -> "passed";
            case BREACHED -> "threshold breached";
            case UNTRUSTED -> "cannot be trusted";
        };
    }

    /** Returns what a reader must know first: whether the run went as planned, what broke first, and what held. */
    public static List<String> findings(LoadResult result) {
        List<String> findings = new ArrayList<>(result.doubts());
        List<Verdict> verdicts =
                result.stages().stream().map(LoadResult.Stage::verdict).toList();
        Stream.of(verdicts.indexOf(Verdict.UNTRUSTED), verdicts.indexOf(Verdict.BREACHED))
                .filter((index) -> index >= 0)
                .sorted()
                .forEach((index) -> findings.add(failure(index, result.stages().get(index))));
        if (result.largestPassed() > 0) {
            findings.add("Every stage of up to %s passed%s."
                    .formatted(
                            bots(result.largestPassed()),
                            result.stages().get(0).checks().isEmpty() ? ", but no thresholds were set" : ""));
        } else if (!verdicts.contains(Verdict.PASSED)) {
            findings.add("No stage passed.");
        }
        return findings;
    }

    private static String failure(int index, LoadResult.Stage stage) {
        List<LoadResult.Check> missed =
                stage.checks().stream().filter((check) -> !check.held()).toList();
        String what = "cannot be trusted";
        if (!missed.isEmpty()) {
            String named = of(missed.get(0)) + ((missed.size() > 1) ? " and %d more".formatted(missed.size() - 1) : "");
            what = (stage.verdict() == Verdict.BREACHED) ? "breached " + named : "missed " + named + ", but " + what;
        }
        return "Stage %d, with %s, %s.".formatted(index + 1, bots(stage.size()), what);
    }

    /** Writes seconds as minutes and seconds, such as 1:05. */
    public static String clock(long seconds) {
        return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
    }

    static String bots(int count) {
        return Unit.NUMBER.format(count) + ((count == 1) ? " bot" : " bots");
    }
}
