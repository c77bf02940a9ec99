package dev.asobi.spring.load.internal.report;

import static dev.asobi.spring.load.internal.report.Summary.clock;
import static dev.asobi.spring.load.internal.report.Summary.label;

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
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;

/** Writes the report as one page with no script, which loads nothing else. */
final class HtmlReport {

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Markup html = new Markup();

    private final Recording recording;

    private final LoadPlan plan;

    private final LoadResult result;

    /** The stages whose hold began, which may be fewer than the plan's. */
    private final List<LoadResult.Stage> stages;

    HtmlReport(Recording recording, LoadResult result) {
        this.recording = recording;
        this.plan = recording.plan();
        this.result = result;
        this.stages = result.stages();
    }

    String render() throws IOException {
        String css = new ClassPathResource("report.css", HtmlReport.class).getContentAsString(StandardCharsets.UTF_8);

        this.html.add("""
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Load run of %s: %s</title><style>""", this.plan.fleet(), label(this.result.verdict()));
        this.html.add(css.replace("%", "%%") + "</style></head><body>\n");
        header();
        thresholds();
        this.html.add(
                "<h2>Over time</h2><p>Holds are shaded, and a dashed line is a threshold. Red marks an outage, in which most bots"
                        + " had no connection or no answer.</p><div class=\"cards\">");
        new Charts(this.recording, this.html).draw();
        this.html.add("</div><h2>Times and levels</h2><div class=\"cards\">");
        this.plan.figures().stream().filter(HtmlReport::hasHistogram).forEach(this::distribution);
        this.html.add("</div>\n");
        counts();
        return this.html.add("</body></html>\n").toString();
    }

    private void header() {
        Verdict verdict = this.result.verdict();
        this.html.add("<header class=\"%s\"><h1>%s</h1>", style(verdict), StringUtils.capitalize(label(verdict)));
        Summary.findings(this.result).forEach((finding) -> this.html.add("<p class=\"finding\">%s</p>", finding));
        String urls = String.join(", ", this.recording.urls());
        this.html.add("<p>The fleet <b>%s</b> against ", this.plan.fleet());
        this.html.add(urls.isEmpty() ? "a server whose URL was not recorded" : "<b>%s</b>", urls);
        this.html.add(", from %s", TIME.format(this.recording.start()));
        Integer shard = this.recording.shard();
        int count = this.recording.shardCount();
        if (count > 1 && shard == null) {
            this.html.add(", merged from %d shards", count);
        } else if (count > 1 && shard != null) {
            this.html.add(". This is shard %d of %d alone: merge the shards for the run's verdict", shard, count);
        }
        generator();
        for (int i = 0; i < this.stages.size(); i++) {
            for (String warning : this.stages.get(i).doubts()) {
                this.html.add("<p class=\"doubt\"><b>Stage %d: </b>%s</p>", i + 1, warning);
            }
        }
        this.html.add("</header>\n");
    }

    /** Ends the header's paragraph with whether the generator kept up. */
    private void generator() {
        List<Recording.Stage> stages = this.recording.stages();
        List<String> lagging = IntStream.range(0, stages.size())
                .filter((index) -> stages.get(index).doubts().stream().anyMatch(ValidityWarning::concernsGenerator))
                .mapToObj((index) -> String.valueOf(index + 1))
                .toList();
        if (lagging.isEmpty()) {
            this.html.add(". %s</p>", stages.isEmpty() ? "No hold was measured." : "The generator kept up.");
        } else {
            String which = ((lagging.size() == 1) ? "stage " : "stages ") + String.join(", ", lagging);
            this.html.add(". <b class=\"doubt\">The generator did not keep up in %s.</b></p>", which);
        }
    }

    /** Gives each stage a table of its own, so that on a narrow screen they stack and none is out of sight. */
    private void thresholds() {
        this.html.add("<h2>Stages</h2><div class=\"cards stages\">");
        for (int i = 0; i < this.plan.stages().size(); i++) {
            LoadPlan.Stage planned = this.plan.stages().get(i);
            this.html.add(
                    "<table><caption>Stage %d: %s <code>ramp %s, hold %s</code></caption>",
                    i + 1, Summary.bots(planned.size()), clock(planned.rampSeconds()), clock(planned.holdSeconds()));
            if (i < this.stages.size()) {
                LoadResult.Stage stage = this.stages.get(i);
                verdictRow(style(stage.verdict()), label(stage.verdict()));
                for (LoadResult.Check check : stage.checks()) {
                    beginRow(check.threshold());
                    cell(check.held() ? "passed" : "breached", (check.held() ? "✓ " : "✗ ") + check.measured());
                    this.html.add("</tr>");
                }
            } else {
                verdictRow("absent", "not run");
            }
            this.html.add("</table>\n");
        }
        this.html.add("</div>\n");
    }

    private void verdictRow(String style, String word) {
        this.html.add("<tr><td colspan=\"2\" class=\"verdict %s\">%s</td></tr>", style, StringUtils.capitalize(word));
    }

    /** Gives a histogram a small table with a row for each stage, which stays narrow however many there are. */
    private void distribution(Figure figure) {
        String first = figure.statistics().get(0).toString();
        if (this.stages.stream().noneMatch((stage) -> stage.figures().containsKey(first))) {
            return;
        }
        this.html.add("<div class=\"table\"><table><caption>%s <code>%s</code>", figure.title(), figure.name());
        this.html.add("</caption><tr><th scope=\"col\">bots</th>");
        figure.statistics().forEach((each) -> this.html.add("<th scope=\"col\">%s</th>", each.name()));
        for (LoadResult.Stage stage : this.stages) {
            this.html.add("</tr>");
            beginRow(Unit.NUMBER.format(stage.size()));
            figure.statistics().forEach((each) -> cell("", value(each, stage)));
        }
        this.html.add("</tr></table></div>\n");
    }

    private void counts() {
        this.html.add("<h2>Counts</h2><div class=\"table counts\"><table><tr><td></td>");
        this.plan.stages().forEach((stage) -> this.html.add("<th scope=\"col\">%s</th>", Summary.bots(stage.size())));
        this.html.add("</tr>\n");
        Set<String> names = new TreeSet<>();
        this.stages.forEach((stage) -> names.addAll(stage.figures().keySet()));
        for (Figure figure : this.plan.figures()) {
            if (!hasHistogram(figure)) {
                countRow(figure.name(), (stage) -> count(figure, stage));
                names.stream()
                        .filter((name) -> name.startsWith(figure.name() + "/"))
                        .forEach(this::reasonRow);
            }
        }
        this.html.add("</table></div>\n");
    }

    private static boolean hasHistogram(Figure figure) {
        return figure.kind() == Kind.TIMES || figure.kind() == Kind.LEVELS;
    }

    private static String count(Figure figure, LoadResult.Stage stage) {
        String count = value(figure.statistics().get(0), stage);
        boolean hasRate = figure.kind() == Kind.COUNT && stage.figures().getOrDefault(figure.name(), 0d) > 0;
        return hasRate ? "%s (%s)".formatted(count, value(figure.statistics().get(1), stage)) : count;
    }

    private void reasonRow(String name) {
        countRow(
                name.replaceFirst("/", ": "),
                (stage) -> Unit.NUMBER.format(stage.figures().getOrDefault(name, 0d)));
    }

    private void countRow(String title, Function<LoadResult.Stage, String> text) {
        beginRow(title);
        this.stages.forEach((stage) -> cell("", text.apply(stage)));
        this.plan.stages().stream().skip(this.stages.size()).forEach((stage) -> cell("absent", "not run"));
        this.html.add("</tr>\n");
    }

    private static String value(Statistic statistic, LoadResult.Stage stage) {
        Double value = stage.figures().get(statistic.toString());
        return (value != null) ? statistic.format(value) : "–";
    }

    private void beginRow(String title) {
        this.html.add("<tr><th scope=\"row\">%s</th>", title);
    }

    private void cell(String style, String text) {
        this.html.add("<td class=\"%s\">%s</td>", style, text);
    }

    private static String style(Verdict verdict) {
        return verdict.name().toLowerCase(Locale.ROOT);
    }
}
