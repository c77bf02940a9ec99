package dev.asobi.spring.load.internal;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.Figure.Kind;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A limit on a statistic, such as {@code ack-lag.p99 < 250ms}. */
public record Threshold(Statistic statistic, String operator, double limit) {

    private static final Pattern FORM = Pattern.compile(
            "(?<subject>[^<>=]+?) *(?<operator><=|>=|==?|<|>) *(?<number>\\d+(?:\\.\\d+)?|\\.\\d+) *(?<unit>[a-zµ%]*)(?<rate> */ *s)?");

    private static final Pattern WITH_STATISTIC = Pattern.compile(
            "(?:(?<figure>.+?)[.: ]+)??(?:p\\(?(?<percentile>\\d+(?:\\.\\d+)?)\\)?|(?<word>min|max|mean|avg|median|med|count|rate))");

    /** Throws an {@link AsobiSetupException} that says what is wrong with the text. */
    static Threshold parse(String text, List<Figure> figures) {
        String problem = "The threshold '" + LogText.of(text) + "' ";
        Matcher form = FORM.matcher(text.replaceAll("\\h", " ")
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace("≤", "<=")
                .replace("≥", ">="));
        check(
                form.matches(),
                problem + "cannot be read",
                "Write a figure, one of < <= > >= ==, and a limit, as in 'ack-lag.p99 < 250ms'. " + known(figures));
        boolean perSecond = form.group("rate") != null;
        Statistic statistic = statistic(form.group("subject"), perSecond, figures, problem);
        String suffix = form.group("unit") + ((perSecond && !statistic.isRate()) ? "/s" : "");
        double limit = statistic
                .unit()
                .parse(new BigDecimal(form.group("number")), suffix)
                .orElseThrow(() -> new AsobiSetupException(
                        problem + "has " + (suffix.isEmpty() ? "no unit" : "a unit that does not fit " + statistic),
                        "Write its limit like " + statistic.unit().example()));
        return new Threshold(statistic, form.group("operator").equals("=") ? "==" : form.group("operator"), limit);
    }

    private static Statistic statistic(String subject, boolean perSecond, List<Figure> figures, String problem) {
        Figure figure = find(subject, figures);
        String name = null;
        Matcher parts = WITH_STATISTIC.matcher(subject);
        if (figure == null && parts.matches()) {
            figure = find(Objects.requireNonNullElse(parts.group("figure"), Figure.ACK_LAG.name()), figures);
            name = statisticName(parts, problem);
        }
        check(
                figure != null,
                problem + "names no known figure",
                known(figures) + ". A statistic follows a dot, as in ack-lag.p99. To add a Micrometer timer, list it"
                        + " under asobi.load.timers");
        boolean isCount = figure.kind() == Kind.COUNT;
        if (name == null) {
            name = isCount ? (perSecond ? "rate" : "count") : (figure.kind() == Kind.TIMES) ? "" : "mean";
        }
        List<String> allowed = switch (figure.kind()) {
            case TIMES, LEVELS -> List.of("p99", "min", "mean", "max", "count");
            case COUNT -> List.of("count", "rate");
            case SHARE -> List.of("mean");
        };
        check(
                allowed.contains(name.startsWith("p") ? "p99" : name),
                problem + "names no statistic that " + figure.name() + " has",
                "Follow " + figure.name() + " with one of ." + String.join(", .", allowed));
        return new Statistic(figure, name);
    }

    private static String statisticName(Matcher parts, String problem) {
        String word = parts.group("word");
        if (word != null) {
            return word.startsWith("med") ? "p50" : word.equals("avg") ? "mean" : word;
        }
        BigDecimal percentile = new BigDecimal(parts.group("percentile"));
        check(
                percentile.doubleValue() <= 100,
                problem + "names a percentile above 100",
                "Write one such as p99 or p99.9");
        return "p" + percentile.stripTrailingZeros().toPlainString();
    }

    static @Nullable Figure find(String name, List<Figure> figures) {
        return figures.stream()
                .filter((figure) -> letters(figure.name()).equals(letters(name)))
                .findFirst()
                .orElse(null);
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
    }

    private static String known(List<Figure> figures) {
        return figures.stream().map(Figure::name).collect(Collectors.joining(", ", "The figures are ", ""));
    }

    LoadResult.Check evaluate(Measurements measured) {
        OptionalDouble value = this.statistic.in(measured);
        return value.isPresent()
                ? new LoadResult.Check(
                        toString(), holds(value.getAsDouble()), this.statistic.format(value.getAsDouble()))
                : new LoadResult.Check(toString(), false, "no samples");
    }

    private boolean holds(double value) {
        return this.operator.contains((value < this.limit) ? "<" : (value > this.limit) ? ">" : "=");
    }

    @Override
    public String toString() {
        String limit = this.statistic.unit().exact(this.limit) + (this.statistic.isRate() ? "/s" : "");
        return this.statistic + " " + this.operator + " " + limit;
    }
}
