package dev.asobi.spring.load.internal.report;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.LoadPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes a result as JUnit XML: a breach is a failure, a validity warning is an error, and a stage that did not run is skipped. */
final class JunitReport {

    private final Markup cases = new Markup();

    /** For each case, the element that says what is wrong with it, or {@code passed}. */
    private final List<String> outcomes = new ArrayList<>();

    String render(LoadPlan plan, LoadResult result) {
        String run = "load." + plan.fleet();
        for (int i = 0; i < plan.stages().size(); i++) {
            String group = "%s.stage %d, %s"
                    .formatted(run, i + 1, Summary.bots(plan.stages().get(i).size()));
            if (i >= result.stages().size()) {
                add(group, "can be trusted", "skipped", "The run ended before this stage.");
                continue;
            }
            LoadResult.Stage stage = result.stages().get(i);
            for (LoadResult.Check check : stage.checks()) {
                add(group, check.threshold(), "failure", check.held() ? "" : Summary.of(check));
            }
            add(group, "can be trusted", "error", String.join(" ", stage.doubts()));
        }
        add(run, "ran as planned", "error", String.join(" ", result.doubts()));
        return new Markup()
                .add("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")
                .add("<testsuite name=\"%s\" tests=\"%d\"", run, this.outcomes.size())
                .add(" failures=\"%d\" errors=\"%d\"", count("failure"), count("error"))
                .add(" skipped=\"%d\">\n%s</testsuite>\n", count("skipped"), this.cases)
                .toString();
    }

    /** Adds a case, which has passed if its problem is empty. */
    private void add(String group, String name, String element, String problem) {
        this.outcomes.add(problem.isEmpty() ? "passed" : element);
        this.cases.add("  <testcase classname=\"%s\" name=\"%s\">", group, name);
        this.cases.add(problem.isEmpty() ? "</testcase>\n" : "<%s message=\"%s\"/></testcase>\n", element, problem);
    }

    private int count(String element) {
        return Collections.frequency(this.outcomes, element);
    }
}
