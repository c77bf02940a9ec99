package dev.asobi.spring.load.internal.report;

import dev.asobi.spring.load.internal.Figure;
import dev.asobi.spring.load.internal.LoadPlan;
import dev.asobi.spring.load.internal.Measurements;
import dev.asobi.spring.load.internal.Recording;
import dev.asobi.spring.load.internal.Statistic;
import dev.asobi.spring.load.internal.Threshold;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Chooses what a report charts: the bots, and each figure that has samples. */
final class Charts {

    private Charts() {}

    static List<Chart> of(Recording recording) {
        LoadPlan plan = recording.plan();
        int points = recording.timeline().size();
        Map<Statistic, double[]> lines = new LinkedHashMap<>();
        plan.figures()
                .forEach((figure) ->
                        charted(figure).forEach((name) -> lines.put(new Statistic(figure, name), new double[points])));
        double[] planned = new double[points];
        double[] ready = new double[points];
        // One point at a time, since unpacked histograms are large.
        for (int i = 0; i < points; i++) {
            Measurements point = recording.timeline().get(i).unpack();
            planned[i] = (double) point.count(Measurements.PLANNED) / point.seconds();
            ready[i] = (double) point.count(Figure.READY.name()) / point.seconds();
            for (Map.Entry<Statistic, double[]> line : lines.entrySet()) {
                line.getValue()[i] = line.getKey().in(point).orElse(Double.NaN);
            }
        }
        List<Chart.Outage> outages = outages(recording);
        List<Chart> charts = new ArrayList<>();
        charts.add(new Chart(
                "Bots",
                plan,
                new Statistic(Figure.READY, "count"),
                List.of(new Chart.Line("ready", ready), new Chart.Line("planned", planned)),
                List.of(),
                outages));
        plan.figures().forEach((figure) -> add(figure, plan, lines, outages, charts));
        return charts;
    }

    private static List<Chart.Outage> outages(Recording recording) {
        List<Chart.Outage> outages = new ArrayList<>();
        long second = 0;
        for (Measurements.Packed point : recording.timeline()) {
            if (point.counts().containsKey(Measurements.OUTAGE)) {
                int last = outages.size() - 1;
                long from = (last >= 0 && outages.get(last).to() == second)
                        ? outages.remove(last).from()
                        : second;
                outages.add(new Chart.Outage(from, second + point.seconds()));
            }
            second += point.seconds();
        }
        return outages;
    }

    private static void add(
            Figure figure,
            LoadPlan plan,
            Map<Statistic, double[]> all,
            List<Chart.Outage> outages,
            List<Chart> charts) {
        List<Chart.Line> lines = all.entrySet().stream()
                .filter((line) -> line.getKey().figure().equals(figure))
                .map((line) -> new Chart.Line(line.getKey().name(), line.getValue()))
                .toList();
        boolean isCount = figure.kind() == Figure.Kind.COUNT;
        if (lines.stream()
                .flatMapToDouble((line) -> Arrays.stream(line.values()))
                .anyMatch((value) -> isCount ? value > 0 : value >= 0)) {
            Statistic first = new Statistic(figure, lines.get(0).name());
            List<Double> limits = plan.parsedThresholds().stream()
                    .filter((threshold) -> threshold.statistic().figure().equals(figure)
                            && !threshold.statistic().name().equals("count"))
                    .map(Threshold::limit)
                    .toList();
            charts.add(new Chart(figure.title(), plan, first, lines, limits, outages));
        }
    }

    private static List<String> charted(Figure figure) {
        return switch (figure.kind()) {
            case TIMES -> List.of("p50", "p95", "p99");
            case LEVELS -> figure.equals(Figure.TICK_RATE) ? List.of("mean", "min") : List.of("max");
            case COUNT -> List.of("rate");
            case SHARE -> List.of();
        };
    }
}
