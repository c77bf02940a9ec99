package dev.asobi.spring.load.internal;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;

/** A result in words, the same on the console and in the reports. */
final class Summary {

    private Summary() {}

    static String of(LoadResult result) {
        StringBuilder text =
                new StringBuilder("Load run: %s. %s%n".formatted(word(result.verdict()), capacity(result)));
        result.doubts().forEach((doubt) -> text.append("  %s%n".formatted(doubt)));
        for (LoadResult.Stage stage : result.stages()) {
            text.append("  %s: %s%n".formatted(bots(stage.size()), word(stage.verdict())));
            stage.checks()
                    .forEach((check) ->
                            text.append("    %-6s %s%n".formatted(check.held() ? "ok" : "FAILED", of(check))));
            stage.doubts().forEach((doubt) -> text.append("    %s%n".formatted(doubt)));
        }
        return text.toString();
    }

    static String of(LoadResult.Check check) {
        return "%s (%s)".formatted(check.threshold(), check.measured());
    }

    static String word(Verdict verdict) {
        return switch (verdict) {
            case PASSED -> "passed";
            case BREACHED -> "threshold breached";
            case UNTRUSTED -> "cannot be trusted";
        };
    }

    static String capacity(LoadResult result) {
        if (result.largestPassed() == 0) {
            return "No stage passed.";
        }
        return "The largest stage that passed had %s%s."
                .formatted(
                        bots(result.largestPassed()),
                        result.stages().get(0).checks().isEmpty() ? ", but no thresholds were set" : "");
    }

    static String bots(int count) {
        return Unit.NUMBER.format(count) + ((count == 1) ? " bot" : " bots");
    }
}
