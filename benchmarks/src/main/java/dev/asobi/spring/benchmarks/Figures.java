package dev.asobi.spring.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Repeated measurements by name, printed as their median and range. */
final class Figures {

    private final Map<String, List<Double>> values = new LinkedHashMap<>();

    double add(String name, double value) {
        this.values.computeIfAbsent(name, (key) -> new ArrayList<>()).add(value);
        System.err.printf(Locale.ROOT, "  %s: %.2f%n", name, value);
        return value;
    }

    void print() {
        System.out.println("| Figure | Median | Range |\n|---|---|---|");
        this.values.forEach((name, values) -> {
            List<Double> sorted = values.stream().sorted().toList();
            double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.2f | %.2f to %.2f |%n",
                    name,
                    median,
                    sorted.get(0),
                    sorted.get(sorted.size() - 1));
        });
    }
}
