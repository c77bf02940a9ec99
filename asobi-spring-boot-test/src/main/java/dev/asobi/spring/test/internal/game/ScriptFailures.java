package dev.asobi.spring.test.internal.game;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What has gone wrong in the game's scripts, and which of it will fail the current test. Safe on any thread. */
public final class ScriptFailures {

    static final int LIMIT = 1000;

    private static final Logger logger = System.getLogger(ScriptFailures.class.getName());

    private final Set<Failure> listed = new LinkedHashSet<>();

    private final Set<Failure> unexpected = new LinkedHashSet<>();

    private final List<String> expectations = new ArrayList<>();

    public synchronized List<Failure> list() {
        return List.copyOf(this.listed);
    }

    /** Excuses the failures whose text contains this, before now and after. */
    public synchronized void expect(String text) {
        this.expectations.add(text);
        this.unexpected.removeIf(this::isExpected);
    }

    /** Ends a test: returns what it did not expect, and forgets what it did. */
    public synchronized List<Failure> takeUnexpected() {
        List<Failure> failures = List.copyOf(this.unexpected);
        this.unexpected.clear();
        this.expectations.clear();
        return failures;
    }

    /** Empties the list. What was not expected still fails the test. */
    public synchronized void clear() {
        this.listed.clear();
    }

    synchronized void add(Failure failure, boolean failsTest) {
        if (this.listed.size() < LIMIT && this.listed.add(failure)) {
            logger.log(Level.WARNING, "The game''s script failed: {0}", failure);
        }
        if (failsTest && this.unexpected.size() < LIMIT && !isExpected(failure)) {
            this.unexpected.add(failure);
        }
    }

    private boolean isExpected(Failure failure) {
        return this.expectations.stream().anyMatch(failure.toString()::contains);
    }

    /** The line is 0 if it is unknown. */
    public record Failure(String file, int line, String callback, String message) {

        @Override
        public String toString() {
            return this.file + ((this.line > 0) ? ":" + this.line : "") + ": in " + this.callback + ": " + this.message;
        }
    }
}
