package dev.asobi.spring.protocol.internal;

import java.util.Collection;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;
import tools.jackson.databind.PropertyNamingStrategies;

/** The usual ways to spell a key of a game's JSON. */
public enum KeyStyle {
    SNAKE("[a-z0-9_]+", KeyStyle::snakeCase),

    CAMEL("[a-z][a-zA-Z0-9]*", (name) -> name),

    KEBAB("[a-z0-9-]+", (name) -> snakeCase(name).replace('_', '-')),

    UPPER_SNAKE("[A-Z0-9_]+", (name) -> snakeCase(name).toUpperCase(Locale.ROOT)),

    PASCAL("[A-Z][a-zA-Z0-9]*", StringUtils::capitalize);

    private static final Pattern SEPARATOR = Pattern.compile("(?<=[^_-])[_-](?=[^_-])");

    private final Pattern keys;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
    private final UnaryOperator<String> spelling;

    KeyStyle(String keys, UnaryOperator<String> spelling) {
        this.keys = Pattern.compile(keys);
        this.spelling = spelling;
    }

    /** Returns what all spellings of a key have in common. An underscore at either end counts, as in {@code _id}. */
    static String canonical(String key) {
        return SEPARATOR.matcher(key).replaceAll("").toLowerCase(Locale.ROOT);
    }

    String spell(String javaName) {
        return this.spelling.apply(javaName);
    }

    /** Returns the style that most of the keys have, which is this one unless another fits more of them. */
    KeyStyle orThatOf(Collection<String> keys) {
        return Stream.of(values()).reduce(this, (best, next) -> (next.count(keys) > best.count(keys)) ? next : best);
    }

    private long count(Collection<String> keys) {
        return keys.stream().filter(this.keys.asMatchPredicate()).count();
    }

    /** Returns the name that Jackson gives a property, so that a parameter and a record component agree. */
    public static String snakeCase(String name) {
        return PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, name);
    }
}
