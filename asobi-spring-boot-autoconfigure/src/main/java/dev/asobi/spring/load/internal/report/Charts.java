package dev.asobi.spring.load.internal.report;

import static dev.asobi.spring.load.internal.report.Summary.clock;

import dev.asobi.spring.load.internal.Figure;
import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.Measurements;
import dev.asobi.spring.load.internal.Recording;
import dev.asobi.spring.load.internal.Statistic;
import dev.asobi.spring.load.internal.Threshold;
import dev.asobi.spring.load.internal.Unit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Draws a run as SVG: the bots, and each figure that has samples, as lines over time. */
final class Charts {

    private static final double LEFT = 62;

    private static final double RIGHT = 366;

    private static final double TOP = 8;

    private static final double BOTTOM = 128;

    private final Markup svg;

    private final LoadPlan plan;

    private final List<Measurements.Packed> timeline;

    Charts(Recording recording, Markup svg) {
        this.svg = svg;
        this.plan = recording.plan();
        this.timeline = recording.timeline();
    }

    void draw() {
        List<Line> bots = List.of(
                new Line("ready", (point) -> (double) point.count(Figure.READY.name()) / point.seconds()),
                new Line("planned", (point) -> (double) point.count(Measurements.PLANNED) / point.seconds()));
        Map<Figure, List<Line>> figures = new LinkedHashMap<>();
        this.plan.figures().forEach((figure) -> figures.put(figure, linesOf(figure)));
        // One point at a time, since unpacked histograms are large.
        for (Measurements.Packed packed : this.timeline) {
            Measurements point = packed.unpack();
            bots.forEach((line) -> line.add(point));
            figures.values().forEach((lines) -> lines.forEach((line) -> line.add(point)));
        }
        chart("Bots", new Statistic(Figure.READY, "count"), bots, List.of());
        figures.forEach((figure, lines) -> {
            boolean isCount = figure.kind() == Figure.Kind.COUNT;
            if (valuesOf(lines).anyMatch((value) -> isCount ? value > 0 : value >= 0)) {
                chart(figure.title(), new Statistic(figure, lines.get(0).name()), lines, limitsOf(figure));
            }
        });
    }

    private static List<Line> linesOf(Figure figure) {
        Stream<String> statistics = switch (figure.kind()) {
            case TIMES -> Stream.of("p50", "p95", "p99");
            case LEVELS -> figure.equals(Figure.TICK_RATE) ? Stream.of("mean", "min") : Stream.of("max");
            case COUNT -> Stream.of("rate");
            case SHARE -> Stream.empty();
        };
        return statistics
                .map((name) -> new Line(
                        name, (point) -> new Statistic(figure, name).in(point).orElse(Double.NaN)))
                .toList();
    }

    private List<Double> limitsOf(Figure figure) {
        return this.plan.parsedThresholds().stream()
                .filter((threshold) -> threshold.statistic().figure().equals(figure))
                .filter((threshold) -> !threshold.statistic().name().equals("count"))
                .map(Threshold::limit)
                .toList();
    }

    /**
     * Draws one chart.
     *
     * @param axis the statistic in whose unit the axis is labelled
     * @param limits where to draw thresholds
     */
    private void chart(String title, Statistic axis, List<Line> lines, List<Double> limits) {
        double top = axisTop(Stream.concat(valuesOf(lines), limits.stream()), axis.unit());
        this.svg.add("<figure><figcaption>%s", title);
        for (int i = 0; i < lines.size(); i++) {
            this.svg.add("<span class=\"line%d\">%s</span>", i, lines.get(i).name());
        }
        this.svg.add("</figcaption><svg viewBox=\"0 0 384 148\" role=\"img\" aria-label=\"%s\">", title);
        for (int i = 0; i < this.plan.stages().size(); i++) {
            this.svg.add("<rect");
            span(this.plan.holdStartOf(i), this.plan.startOf(i + 1)).add("/>");
        }
        outages();
        for (double share : new double[] {0, 0.5, 1}) {
            long second = Math.round(this.plan.seconds() * share);
            rule("grid", y(share));
            label(LEFT - 6, y(share) + 4, "end", axis.format(top * share));
            label(x(second), BOTTOM + 15, "middle", clock(second));
        }
        limits.forEach((limit) -> rule("limit", y(limit / top)));
        for (int i = lines.size() - 1; i >= 0; i--) {
            path(i, lines.get(i).values(), top);
        }
        this.svg.add("</svg></figure>\n");
    }

    /** Returns a round number that is no lower than any of the values. */
    private static double axisTop(Stream<Double> values, Unit unit) {
        double highest = values.filter((value) -> value > 0).reduce(Math::max).orElse(1d);
        double scale = unit.scaleOf(highest);
        double step = scale * Math.pow(10, Math.floor(Math.log10(highest / scale)));
        return Math.ceil(highest / step) * step;
    }

    /** Marks each run of points in which most bots were cut off. */
    private void outages() {
        long from = 0;
        long second = 0;
        for (int i = 0; i < this.timeline.size(); i++) {
            second += this.timeline.get(i).seconds();
            if (!isOutage(i)) {
                from = second;
            } else if (!isOutage(i + 1)) {
                this.svg.add("<rect class=\"outage\"");
                span(from, second).add("><title>Outage from %s to %s</title></rect>", clock(from), clock(second));
            }
        }
    }

    private boolean isOutage(int point) {
        return point < this.timeline.size() && this.timeline.get(point).counts().containsKey(Measurements.OUTAGE);
    }

    /** Adds the attributes of a rectangle that covers the chart between two seconds of the run. */
    private Markup span(long from, long to) {
        return this.svg.add(
                " x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\"", x(from), TOP, x(to) - x(from), BOTTOM - TOP);
    }

    /** A point with no samples breaks the line. Each stretch begins with a dot, so that a lone point shows. */
    private void path(int line, List<Double> values, double top) {
        this.svg.add("<path class=\"line%d\" d=\"", line);
        for (int i = 0; i < values.size(); i++) {
            if (!values.get(i).isNaN()) {
                boolean begins = i == 0 || values.get(i - 1).isNaN();
                double x = x(Math.min((i + 1) * this.plan.secondsPerPoint(), this.plan.seconds()));
                this.svg.add(begins ? "M%.1f %.1fh0" : "L%.1f %.1f", x, y(values.get(i) / top));
            }
        }
        this.svg.add("\"/>");
    }

    private void rule(String style, double y) {
        this.svg.add("<path class=\"%s\" d=\"M%.0f %.1fH%.0f\"/>", style, LEFT, y, RIGHT);
    }

    private void label(double x, double y, String anchor, String text) {
        this.svg.add("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, text);
    }

    private double x(long second) {
        return LEFT + (RIGHT - LEFT) * second / this.plan.seconds();
    }

    private static double y(double share) {
        return BOTTOM - (BOTTOM - TOP) * share;
    }

    private static Stream<Double> valuesOf(List<Line> lines) {
        return lines.stream().flatMap((line) -> line.values().stream());
    }

    /** One value for each point of the timeline, which is NaN where there are no samples. */
    private record Line(String name, ToDoubleFunction<Measurements> reading, List<Double> values) {

        Line(String name, ToDoubleFunction<Measurements> reading) {
            this(name, reading, new ArrayList<>());
        }

        void add(Measurements point) {
            this.values.add(this.reading.applyAsDouble(point));
        }
    }
}
