package dev.asobi.spring.load.internal.report;

import static dev.asobi.spring.load.internal.report.HtmlReport.escape;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.LoadPlan;
import java.util.ArrayList;
import java.util.List;

/** Writes a result as JUnit XML: a breach is a failure, a validity warning is an error, and a stage that did not run is skipped. */
final class JunitReport {

    private JunitReport() {}

    static String render(LoadPlan plan, LoadResult result) {
        List<Case> cases = new ArrayList<>();
        String run = "load." + plan.fleet();
        for (int i = 0; i < plan.stages().size(); i++) {
            String group = "%s.stage %d, %s"
                    .formatted(run, i + 1, Summary.bots(plan.stages().get(i).size()));
            if (i >= result.stages().size()) {
                cases.add(new Case(group, "can be trusted", "skipped", "The run ended before this stage."));
                continue;
            }
            LoadResult.Stage stage = result.stages().get(i);
            for (LoadResult.Check check : stage.checks()) {
                cases.add(new Case(group, check.threshold(), "failure", check.held() ? "" : Summary.of(check)));
            }
            cases.add(new Case(group, "can be trusted", "error", String.join(" ", stage.doubts())));
        }
        cases.add(new Case(run, "ran as planned", "error", String.join(" ", result.doubts())));
        StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        xml.append("<testsuite name=\"%s\" tests=\"%s\" failures=\"%s\" errors=\"%s\" skipped=\"%s\">\n"
                .formatted(
                        escape(run),
                        cases.size(),
                        count(cases, "failure"),
                        count(cases, "error"),
                        count(cases, "skipped")));
        for (Case each : cases) {
            xml.append("  <testcase classname=\"%s\" name=\"%s\">%s</testcase>\n"
                    .formatted(escape(each.group()), escape(each.name()), each.outcome()));
        }
        return xml.append("</testsuite>\n").toString();
    }

    private static long count(List<Case> cases, String element) {
        return cases.stream()
                .filter((each) ->
                        each.element().equals(element) && !each.problem().isEmpty())
                .count();
    }

    /** A case whose problem is empty has passed. */
    private record Case(String group, String name, String element, String problem) {

        String outcome() {
            return this.problem.isEmpty() ? "" : "<%s message=\"%s\"/>".formatted(this.element, escape(this.problem));
        }
    }
}
