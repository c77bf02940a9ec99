package dev.asobi.spring.client;

import java.util.HashMap;
import java.util.Map;

/** Narrows a list of worlds or matches. Immutable. */
public final class ListFilter {

    private static final ListFilter ANY = new ListFilter(Map.of());

    private final Map<String, Object> criteria;

    private ListFilter(Map<String, Object> criteria) {
        this.criteria = criteria;
    }

    /** {@return a filter that passes everything} */
    public static ListFilter any() {
        return ANY;
    }

    /** Returns a filter that passes one game mode. */
    public static ListFilter mode(String mode) {
        return ANY.with("mode", mode);
    }

    /** {@return a copy that passes only places with a free seat} */
    public ListFilter withCapacity() {
        return with("has_capacity", true);
    }

    /** Returns a copy that passes only the matches that take joins, or only those that do not. */
    public ListFilter joinable(boolean joinable) {
        return with("joinable", joinable);
    }

    /** {@return the filter as the server reads it} */
    public Map<String, Object> toMap() {
        return this.criteria;
    }

    private ListFilter with(String name, Object value) {
        Map<String, Object> criteria = new HashMap<>(this.criteria);
        criteria.put(name, value);
        return new ListFilter(Map.copyOf(criteria));
    }
}
