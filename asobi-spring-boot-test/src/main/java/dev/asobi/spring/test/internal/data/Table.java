package dev.asobi.spring.test.internal.data;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Rows in the order of their insertion, each as the real server writes it in JSON. */
public final class Table {

    /** What the real server writes for a column that is null. */
    public static final String ABSENT = "undefined";

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final DateTimeFormatter UNPADDED_SECONDS =
            DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:s'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private static final Set<String> UNLIMITED_COLUMNS = Set.of("content", "data", "value");

    private static final int MAX_TEXT_LENGTH = 255;

    private final Map<List<String>, ObjectNode> rows = new LinkedHashMap<>();

    private final int capacity;

    private final List<String> key;

    Table(String... key) {
        this(Integer.MAX_VALUE, key);
    }

    /** Creates a table that drops its oldest row to stay within a capacity. */
    Table(int capacity, String... key) {
        this.capacity = capacity;
        this.key = List.of(key);
    }

    public ObjectNode insert(ObjectNode row) {
        row.forEachEntry((column, value) -> {
            if (!UNLIMITED_COLUMNS.contains(column) && !fits(value.stringValue(""))) {
                throw new DataError("too_long", "The " + column + " is over " + MAX_TEXT_LENGTH + " characters");
            }
        });
        this.rows.put(keyOf(row), row);
        if (this.rows.size() > this.capacity) {
            this.rows.remove(this.rows.keySet().iterator().next());
        }
        return row;
    }

    static boolean fits(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT_LENGTH;
    }

    public Optional<ObjectNode> find(String... key) {
        return Optional.ofNullable(this.rows.get(List.of(key)));
    }

    public Stream<ObjectNode> all() {
        return this.rows.values().stream();
    }

    public Stream<ObjectNode> where(String column, String value) {
        return all().filter(has(column, value));
    }

    public void delete(ObjectNode row) {
        this.rows.remove(keyOf(row));
    }

    void deleteIf(Predicate<ObjectNode> condition) {
        this.rows.values().removeIf(condition);
    }

    private List<String> keyOf(ObjectNode row) {
        return this.key.stream().map((column) -> row.path(column).asString()).toList();
    }

    public static Predicate<ObjectNode> has(String column, String value) {
        return (row) -> value.equals(row.path(column).asString());
    }

    /** Orders rows by a column, ascending. */
    public static Comparator<ObjectNode> by(String column) {
        return (first, second) -> {
            JsonNode a = first.path(column);
            JsonNode b = second.path(column);
            if (a.isNumber() && b.isNumber()) {
                return a.decimalValue().compareTo(b.decimalValue());
            }
            return column.endsWith("_at")
                    ? padded(a.asString()).compareTo(padded(b.asString()))
                    : a.asString().compareTo(b.asString());
        };
    }

    private static String padded(String time) {
        int seconds = time.lastIndexOf(':') + 1;
        return (time.length() - seconds == 2) ? time.substring(0, seconds) + "0" + time.substring(seconds) : time;
    }

    public static String time(Instant instant) {
        return UNPADDED_SECONDS.format(instant);
    }

    public static boolean isUuid(String text) {
        return UUID.matcher(text).matches();
    }

    /** Returns an id to look up, or fails as the database does on one that it cannot read. */
    public static String uuid(String id) {
        if (!isUuid(id)) {
            throw new DataError("badarg", "An id is a UUID, unlike " + id);
        }
        return id;
    }
}
