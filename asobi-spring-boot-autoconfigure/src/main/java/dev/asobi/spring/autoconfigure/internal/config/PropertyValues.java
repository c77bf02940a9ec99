package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;
import static org.springframework.boot.env.ConfigTreePropertySource.Option.AUTO_TRIM_TRAILING_NEW_LINE;

import dev.asobi.spring.autoconfigure.AsobiLoadProperties;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Checks single values, and names the property when one is wrong. */
public final class PropertyValues {

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[\\w.-]+}");

    private static final Duration MAX_DURATION = Duration.ofDays(3650);

    /** Matches the property and the environment variable alike. A join's context can hold a code. */
    private static final Pattern SECRET = Pattern.compile(
            "asobi(?=[._]).*(password|secret|token|[._]ctx([._].*)?|[._]headers([._\\[].*)?)",
            Pattern.CASE_INSENSITIVE);

    private PropertyValues() {}

    /** Says whether a property is set and not blank, as one from an empty environment variable would be. */
    public static boolean isSet(Environment environment, String name) {
        return StringUtils.hasText(
                Binder.get(environment).bind(name, String.class).orElse(""));
    }

    /** Says whether any property under {@code asobi.load} is set. */
    public static boolean isLoadRun(Environment environment) {
        return Binder.get(environment)
                .bind(AsobiLoadProperties.PREFIX, Bindable.mapOf(String.class, Object.class))
                .isBound();
    }

    /** Reads a property as it is now. Boot reads each file of a config tree only once, though Kubernetes replaces them. */
    static @Nullable String readAgain(ConfigurableEnvironment environment, String name) {
        ConfigurableEnvironment fresh = new AbstractEnvironment() {};
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof ConfigTreePropertySource tree) {
                fresh.getPropertySources()
                        .addLast(new ConfigTreePropertySource(
                                tree.getName(), tree.getSource(), AUTO_TRIM_TRAILING_NEW_LINE));
            } else if (!ConfigurationPropertySources.isAttachedConfigurationPropertySource(source)) {
                fresh.getPropertySources().addLast(source);
            }
        }
        ConfigurationPropertySources.attach(fresh);
        return Binder.get(fresh).bind(name, String.class).orElse(null);
    }

    public static boolean isSecret(String name) {
        return SECRET.matcher(name).matches();
    }

    /** Returns the text, or {@code null} if it is blank. Boot leaves an unresolved placeholder as it is, and it would pass for a secret. */
    public static @Nullable String text(String name, @Nullable String value) {
        if (!StringUtils.hasText(value)) {
            return null;
        }
        check(
                !PLACEHOLDER.matcher(value).matches(),
                name + " is the placeholder " + value + ", which has no value",
                "Set that variable or property");
        return value;
    }

    public static String required(String name, @Nullable String value, String neededBy) {
        String text = text(name, value);
        check(text != null, neededBy + " needs " + name, "Set " + name);
        return text;
    }

    /** Returns a required value without the white space around it. A password keeps that. */
    public static String stripped(String name, @Nullable String value, String neededBy) {
        return required(name, value, neededBy).strip();
    }

    public static Duration positive(String name, Duration value) {
        check(
                value.compareTo(MAX_DURATION) <= 0 && value.toMillis() > 0,
                name + " must be from 1ms to ten years",
                "Give it a value such as 500ms or 10s");
        return value;
    }

    public static int within(String name, long value, int lowest, int highest) {
        check(
                value >= lowest && value <= highest,
                "%s is %d".formatted(name, value),
                "Give it a value from %d to %d".formatted(lowest, highest));
        return (int) value;
    }

    /** Checks a size. One with no unit is in bytes, so a forgotten unit falls below the minimum of 1KB. */
    static int size(String name, DataSize value) {
        return within(name + " (in bytes)", value.toBytes(), 1024, 1 << 30);
    }

    public static double rate(String name, double value) {
        check(
                value == 0 || value >= 0.001,
                "%s is %s".formatted(name, value),
                "Give it a positive rate, or 0 for no limit");
        return value;
    }

    /** Reads a path, where a leading {@code ~} means what it does in a shell. */
    public static Path path(String value) {
        return value.startsWith("~/") ? Path.of(System.getProperty("user.home"), value.substring(2)) : Path.of(value);
    }
}
