package dev.asobi.spring.load.internal;

import dev.asobi.spring.load.internal.Figure.Kind;
import java.util.OptionalDouble;
import org.HdrHistogram.Histogram;

/**
 * One number of a figure.
 *
 * @param name {@code count}, {@code rate}, {@code min}, {@code mean}, {@code max} or a percentile such as {@code p99.9}
 */
public record Statistic(Figure figure, String name) {

    /** Returns nothing if there are no samples. */
    public OptionalDouble in(Measurements measured) {
        if (this.figure.kind() == Kind.COUNT) {
            double count = measured.count(this.figure.name());
            return isRate() ? ratio(count, measured.seconds(this.figure)) : OptionalDouble.of(count);
        }
        if (this.figure.kind() == Kind.SHARE) {
            return ratio(100d * measured.count(this.figure.name()), measured.count(Measurements.PLANNED));
        }
        Histogram samples = measured.samples(this.figure);
        if (samples == null) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(
                switch (this.name) {
                    case "count" -> (double) samples.getTotalCount();
                    case "mean" -> samples.getMean() / Unit.THOUSANDTHS;
                    case "min" -> value(samples, 0);
                    case "max" -> value(samples, 100);
                    default -> value(samples, Double.parseDouble(this.name.substring(1)));
                });
    }

    /** Takes the roundest value of the histogram's bucket, so that a run queue of 5 meets a limit of 5. */
    private static double value(Histogram samples, double percentile) {
        long found = samples.getValueAtPercentile(percentile);
        long highest = samples.highestEquivalentValue(found);
        long step = 1;
        while (step <= highest && highest - highest % (step * 10) >= samples.lowestEquivalentValue(found)) {
            step *= 10;
        }
        return (highest - highest % step) / Unit.THOUSANDTHS;
    }

    private static OptionalDouble ratio(double part, long whole) {
        return (whole > 0) ? OptionalDouble.of(part / whole) : OptionalDouble.empty();
    }

    boolean isRate() {
        return this.name.equals("rate");
    }

    public Unit unit() {
        return (this.name.equals("count") && this.figure.kind() != Kind.COUNT) ? Unit.NUMBER : this.figure.unit();
    }

    public String format(double value) {
        return unit().format(value) + (isRate() ? "/s" : "");
    }

    @Override
    public String toString() {
        boolean isImplied = this.figure.kind() == Kind.SHARE || (this.figure.kind() == Kind.COUNT && !isRate());
        return this.figure.name() + (isImplied ? "" : "." + this.name);
    }
}
