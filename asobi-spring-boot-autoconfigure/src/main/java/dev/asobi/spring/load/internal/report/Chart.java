package dev.asobi.spring.load.internal.report;

import static dev.asobi.spring.load.internal.report.HtmlReport.escape;

import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.Statistic;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/**
 * Lines over the time of a run, drawn as SVG.
 *
 * @param axis the statistic in whose unit the axis is labelled
 * @param limits where to draw thresholds
 */
public record Chart(
        String title, LoadPlan plan, Statistic axis, List<Line> lines, List<Double> limits, List<Outage> outages) {

    private static final double LEFT = 62;

    private static final double RIGHT = 366;

    private static final double TOP = 8;

    private static final double BOTTOM = 128;

    String render() {
        double top = axisTop();
        StringBuilder svg = new StringBuilder("<figure><figcaption>").append(escape(this.title));
        for (int i = 0; i < this.lines.size(); i++) {
            svg.append(format(
                    "<span class=\"line%d\">%s</span>", i, this.lines.get(i).name()));
        }
        svg.append(format(
                "</figcaption><svg viewBox=\"0 0 384 148\" role=\"img\" aria-label=\"%s\">", escape(this.title)));
        for (int i = 0; i < this.plan.stages().size(); i++) {
            double end = x(this.plan.startOf(i + 1));
            double start = x(this.plan.startOf(i) + this.plan.stages().get(i).rampSeconds());
            svg.append(format(
                    "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"/>",
                    start, TOP, end - start, BOTTOM - TOP));
        }
        for (Outage outage : this.outages) {
            svg.append(format(
                    "<rect class=\"outage\" x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"><title>Outage from %s to %s</title></rect>",
                    x(outage.from()),
                    TOP,
                    x(outage.to()) - x(outage.from()),
                    BOTTOM - TOP,
                    clock(outage.from()),
                    clock(outage.to())));
        }
        for (double share : new double[] {0, 0.5, 1}) {
            long second = Math.round(this.plan.seconds() * share);
            svg.append(rule("grid", y(share)))
                    .append(label(LEFT - 6, y(share) + 4, "end", this.axis.format(top * share)))
                    .append(label(x(second), BOTTOM + 15, "middle", clock(second)));
        }
        this.limits.forEach((limit) -> svg.append(rule("limit", y(limit / top))));
        for (int i = this.lines.size() - 1; i >= 0; i--) {
            svg.append(format(
                    "<path class=\"line%d\" d=\"%s\"/>",
                    i, path(this.lines.get(i).values(), top)));
        }
        return svg.append("</svg></figure>\n").toString();
    }

    /** Returns a round number that is no lower than any value or limit. */
    private double axisTop() {
        double highest = DoubleStream.concat(
                        this.lines.stream().flatMapToDouble((line) -> Arrays.stream(line.values())),
                        this.limits.stream().mapToDouble(Double::doubleValue))
                .filter((value) -> value > 0)
                .max()
                .orElse(1);
        double scale = this.axis.unit().scaleOf(highest);
        double step = scale * Math.pow(10, Math.floor(Math.log10(highest / scale)));
        return Math.ceil(highest / step) * step;
    }

    /** A point with no samples breaks the line. Each stretch begins with a dot, so that a lone point shows. */
    private String path(double[] values, double top) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                boolean begins = i == 0 || Double.isNaN(values[i - 1]);
                double x = x(Math.min((i + 1) * this.plan.secondsPerPoint(), this.plan.seconds()));
                path.append(format(begins ? "M%.1f %.1fh0" : "L%.1f %.1f", x, y(values[i] / top)));
            }
        }
        return path.toString();
    }

    private static String rule(String style, double y) {
        return format("<path class=\"%s\" d=\"M%.0f %.1fH%.0f\"/>", style, LEFT, y, RIGHT);
    }

    private static String label(double x, double y, String anchor, String text) {
        return format("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, text);
    }

    private double x(long second) {
        return LEFT + (RIGHT - LEFT) * second / this.plan.seconds();
    }

    private static double y(double share) {
        return BOTTOM - (BOTTOM - TOP) * share;
    }

    public static String clock(long seconds) {
        return format("%d:%02d", seconds / 60, seconds % 60);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    /** The seconds of the run between which most bots were cut off. */
    record Outage(long from, long to) {}

    /** One value for each point, which is NaN where there are no samples. */
    @SuppressWarnings("ArrayRecordComponent")
    record Line(String name, double[] values) {}
}
