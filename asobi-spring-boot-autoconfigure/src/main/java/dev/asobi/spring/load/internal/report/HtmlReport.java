package dev.asobi.spring.load.internal.report;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import dev.asobi.spring.load.internal.Figure;
import dev.asobi.spring.load.internal.Figure.Kind;
import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.Recording;
import dev.asobi.spring.load.internal.Statistic;
import dev.asobi.spring.load.internal.Unit;
import dev.asobi.spring.load.internal.ValidityWarning;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;
import org.springframework.web.util.HtmlUtils;

/** Writes the report as one page with no script, which loads nothing else. */
final class HtmlReport {

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final StringBuilder html = new StringBuilder();

    private final Recording recording;

    private final LoadPlan plan;

    private final LoadResult result;

    HtmlReport(Recording recording, LoadResult result) {
        this.recording = recording;
        this.plan = recording.plan();
        this.result = result;
    }

    String render() throws IOException {
        this.html.append("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Load run of %s: %s</title><style>%s</style></head><body>
                """.formatted(
                escape(this.plan.fleet()),
                Summary.label(this.result.verdict()),
                new ClassPathResource("report.css", HtmlReport.class).getContentAsString(StandardCharsets.UTF_8)));
        verdict();
        thresholds();
        this.html.append(
                "<h2>Over time</h2><p>Holds are shaded, and a dashed line is a threshold. Red marks an outage, in which most bots"
                        + " had no connection or no answer.</p><div class=\"cards\">");
        Charts.of(this.recording).forEach((chart) -> this.html.append(chart.render()));
        this.html.append("</div>");
        distributions();
        counts();
        return this.html.append("</body></html>\n").toString();
    }

    private void verdict() {
        int count = this.recording.shardCount();
        String shards = (count == 1)
                ? ""
                : (this.recording.shard() == null)
                        ? ", merged from %s shards".formatted(count)
                        : ". This is shard %s of %s alone: merge the shards for the run's verdict"
                                .formatted(this.recording.shard(), count);
        String urls = String.join(", ", this.recording.urls());
        this.html.append("<header class=\"%s\"><h1>%s</h1>"
                .formatted(style(this.result.verdict()), StringUtils.capitalize(Summary.label(this.result.verdict()))));
        Summary.findings(this.result)
                .forEach((finding) -> this.html.append("<p class=\"finding\">%s</p>".formatted(escape(finding))));
        this.html.append("<p>The fleet <b>%s</b> against %s, from %s%s. %s</p>"
                .formatted(
                        escape(this.plan.fleet()),
                        urls.isEmpty() ? "a server whose URL was not recorded" : "<b>" + escape(urls) + "</b>",
                        TIME.format(this.recording.start()),
                        shards,
                        generator()));
        for (int i = 0; i < this.result.stages().size(); i++) {
            for (String warning : stage(i).doubts()) {
                this.html.append("<p class=\"doubt\"><b>Stage %s: </b>%s</p>".formatted(i + 1, escape(warning)));
            }
        }
        this.html.append("</header>\n");
    }

    private String generator() {
        List<Recording.Stage> stages = this.recording.stages();
        List<String> lagging = IntStream.range(0, stages.size())
                .filter((index) -> stages.get(index).doubts().stream().anyMatch(ValidityWarning::concernsGenerator))
                .mapToObj((index) -> String.valueOf(index + 1))
                .toList();
        if (lagging.isEmpty()) {
            return stages.isEmpty() ? "No hold was measured." : "The generator kept up.";
        }
        return "<b class=\"doubt\">The generator did not keep up in %s %s.</b>"
                .formatted((lagging.size() == 1) ? "stage" : "stages", String.join(", ", lagging));
    }

    /** Gives each stage a table of its own, so that on a narrow screen they stack and none is out of sight. */
    private void thresholds() {
        this.html.append("<h2>Stages</h2><div class=\"cards stages\">");
        for (int i = 0; i < this.plan.stages().size(); i++) {
            LoadPlan.Stage planned = this.plan.stages().get(i);
            this.html.append("<table><caption>Stage %s: %s <code>ramp %s, hold %s</code></caption>"
                    .formatted(
                            i + 1,
                            Summary.bots(planned.size()),
                            Chart.clock(planned.rampSeconds()),
                            Chart.clock(planned.holdSeconds())));
            if (i < this.result.stages().size()) {
                Verdict verdict = stage(i).verdict();
                verdictRow(style(verdict), Summary.label(verdict));
                for (LoadResult.Check check : stage(i).checks()) {
                    stageRow(
                            check.threshold(),
                            check.held()
                                    ? cell("passed", "✓ " + check.measured())
                                    : cell("breached", "✗ " + check.measured()));
                }
            } else {
                verdictRow("absent", "not run");
            }
            this.html.append("</table>\n");
        }
        this.html.append("</div>\n");
    }

    private void verdictRow(String style, String word) {
        this.html.append("<tr><td colspan=\"2\" class=\"verdict %s\">%s</td></tr>"
                .formatted(style, StringUtils.capitalize(word)));
    }

    private void stageRow(String title, String cell) {
        this.html.append("<tr><th scope=\"row\">%s</th>%s</tr>".formatted(escape(title), cell));
    }

    /** Gives each histogram a small table with a row for each stage, which stays narrow however many there are. */
    private void distributions() {
        this.html.append("<h2>Times and levels</h2><div class=\"cards\">");
        for (Figure figure : this.plan.figures()) {
            String first = figure.statistics().get(0).toString();
            if ((figure.kind() == Kind.TIMES || figure.kind() == Kind.LEVELS)
                    && this.result.stages().stream()
                            .anyMatch((stage) -> stage.figures().containsKey(first))) {
                distribution(figure);
            }
        }
        this.html.append("</div>\n");
    }

    private void distribution(Figure figure) {
        this.html.append(
                "<div class=\"table\"><table><caption>%s <code>%s</code></caption><tr><th scope=\"col\">bots</th>"
                        .formatted(escape(figure.title()), escape(figure.name())));
        figure.statistics().forEach((each) -> this.html.append("<th scope=\"col\">%s</th>".formatted(each.name())));
        for (LoadResult.Stage stage : this.result.stages()) {
            this.html.append("</tr><tr><th scope=\"row\">%s</th>".formatted(Unit.NUMBER.format(stage.size())));
            figure.statistics().forEach((each) -> this.html.append(cell("", value(each, stage))));
        }
        this.html.append("</tr></table></div>\n");
    }

    private void counts() {
        startCounts();
        for (Figure figure : this.plan.figures()) {
            if (figure.kind() == Kind.COUNT || figure.kind() == Kind.SHARE) {
                row(figure.name(), (stage) -> count(figure, stage(stage)));
                reasons(figure);
            }
        }
        this.html.append("</table></div>\n");
    }

    private static String count(Figure figure, LoadResult.Stage stage) {
        List<String> values =
                figure.statistics().stream().map((each) -> value(each, stage)).toList();
        boolean hasRate = figure.kind() == Kind.COUNT && stage.figures().getOrDefault(figure.name(), 0d) > 0;
        return cell("", hasRate ? "%s (%s)".formatted(values.get(0), values.get(1)) : values.get(0));
    }

    private void reasons(Figure figure) {
        this.result.stages().stream()
                .flatMap((stage) -> stage.figures().keySet().stream())
                .filter((name) -> name.startsWith(figure.name() + "/"))
                .distinct()
                .sorted()
                .forEach((name) -> row(
                        name.replaceFirst("/", ": "),
                        (stage) -> cell(
                                "", Unit.NUMBER.format(stage(stage).figures().getOrDefault(name, 0d)))));
    }

    private static String value(Statistic statistic, LoadResult.Stage stage) {
        Double value = stage.figures().get(statistic.toString());
        return (value != null) ? statistic.format(value) : "–";
    }

    private void startCounts() {
        this.html.append("<h2>Counts</h2><div class=\"table counts\"><table><tr><td></td>");
        for (LoadPlan.Stage stage : this.plan.stages()) {
            this.html.append("<th scope=\"col\">%s</th>".formatted(Summary.bots(stage.size())));
        }
        this.html.append("</tr>\n");
    }

    private void row(String title, IntFunction<String> cells) {
        this.html.append("<tr><th scope=\"row\">%s</th>".formatted(escape(title)));
        IntStream.range(0, this.plan.stages().size())
                .mapToObj((stage) ->
                        (stage < this.result.stages().size()) ? cells.apply(stage) : cell("absent", "not run"))
                .forEach(this.html::append);
        this.html.append("</tr>\n");
    }

    private LoadResult.Stage stage(int index) {
        return this.result.stages().get(index);
    }

    private static String cell(String style, String text) {
        return "<td class=\"%s\">%s</td>".formatted(style, escape(text));
    }

    private static String style(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT);
    }

    /** Makes text safe for HTML and XML alike. */
    static String escape(String text) {
        return HtmlUtils.htmlEscape(text.replaceAll("\\p{Cntrl}", " "), "UTF-8");
    }
}
