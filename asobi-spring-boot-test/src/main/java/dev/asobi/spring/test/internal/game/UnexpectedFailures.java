package dev.asobi.spring.test.internal.game;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The failures that will fail the current test, and the texts that excuse one. Safe on any thread.
 *
 * @param <T> the kind of failure
 */
public class UnexpectedFailures<T> {

    static final int LIMIT = 1000;

    /** By their text, so that a failure which recurs is kept once, with its first cause. */
    private final Map<String, T> unexpected = new LinkedHashMap<>();

    private final List<String> expectations = new ArrayList<>();

    /** Excuses the failures whose text contains this, before now and after. */
    public synchronized void expect(String text) {
        this.expectations.add(text);
        this.unexpected.keySet().removeIf((failure) -> failure.contains(text));
    }

    protected synchronized void add(String text, T failure) {
        if (this.unexpected.size() < LIMIT && this.expectations.stream().noneMatch(text::contains)) {
            this.unexpected.putIfAbsent(text, failure);
        }
    }

    /** Ends a test: returns what it did not expect, and forgets what it did. */
    protected synchronized Map<String, T> take() {
        Map<String, T> failures = new LinkedHashMap<>(this.unexpected);
        this.unexpected.clear();
        this.expectations.clear();
        return failures;
    }
}
