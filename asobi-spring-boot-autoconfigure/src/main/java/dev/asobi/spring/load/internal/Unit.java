package dev.asobi.spring.load.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** What a figure is measured in. Histograms hold whole thousandths of it. */
public enum Unit {
    MILLISECONDS(
            "250ms or 1.5s",
            Map.of("us", 0.001, "µs", 0.001, "ms", 1d, "s", 1e3, "sec", 1e3, "seconds", 1e3, "m", 60e3, "min", 60e3)),
    PERCENT("99%", Map.of("%", 1d)),
    BYTES("512MB", Map.of("", 1d, "b", 1d, "kb", 0x1p10, "mb", 0x1p20, "gb", 0x1p30)),
    PER_SECOND("19 or 19/s", Map.of("", 1d, "/s", 1d, "hz", 1d)),
    NUMBER("10", Map.of("", 1d));

    static final double THOUSANDTHS = 1000;

    private static final MathContext THREE_DIGITS = new MathContext(3);

    private final String example;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Map<String, Double> factors;

    Unit(String example, Map<String, Double> factors) {
        this.example = example;
        this.factors = factors;
    }

    String example() {
        return this.example;
    }

    /** Converts a number with a lower-case suffix, unless the suffix is not one of this unit's. */
    OptionalDouble parse(BigDecimal number, String suffix) {
        boolean isFraction = this == PERCENT && suffix.isEmpty() && number.compareTo(BigDecimal.ONE) <= 0;
        Double factor = isFraction ? Double.valueOf(100) : this.factors.get(suffix);
        return (factor != null)
                ? OptionalDouble.of(number.multiply(BigDecimal.valueOf(factor)).doubleValue())
                : OptionalDouble.empty();
    }

    /** Writes a limit, with all its digits. */
    String exact(double value) {
        return write(value, MathContext.DECIMAL64);
    }

    /** Writes a measured value. A large share keeps a digit more and is rounded down, since 99.996% is not 100%. */
    public String format(double value) {
        if (this != BYTES && this != MILLISECONDS && value >= 1000) {
            return String.format(Locale.ROOT, "%,.0f", value) + ((this == PER_SECOND) ? "/s" : "");
        }
        return write(value, (this == PERCENT && value >= 90) ? new MathContext(4, RoundingMode.DOWN) : THREE_DIGITS);
    }

    /** Returns the size of the unit in which a value is written, such as 1024 for one in KB. */
    public double scaleOf(double value) {
        return this.factors.getOrDefault(suffixOf(value).toLowerCase(Locale.ROOT), 1d);
    }

    private String write(double value, MathContext digits) {
        return BigDecimal.valueOf(value / scaleOf(value))
                        .round(digits)
                        .stripTrailingZeros()
                        .toPlainString()
                + suffixOf(value);
    }

    private String suffixOf(double value) {
        return switch (this) {
            case MILLISECONDS -> (value >= 1000) ? "s" : "ms";
            case PERCENT -> "%";
            case BYTES -> (value >= 0x1p30) ? "GB" : (value >= 0x1p20) ? "MB" : (value >= 0x1p10) ? "KB" : "B";
            case PER_SECOND -> "/s";
            case NUMBER -> "";
        };
    }
}
