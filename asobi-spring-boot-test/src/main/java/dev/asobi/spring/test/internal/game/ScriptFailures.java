package dev.asobi.spring.test.internal.game;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What has gone wrong in the game's scripts, and which of it will fail the current test. Safe on any thread. */
public final class ScriptFailures {

    static final int LIMIT = 1000;

    private static final Logger logger = System.getLogger(ScriptFailures.class.getName());

    /** By their text, so that a failure is kept once, with its first cause. */
    private final Map<String, Failure> listed = new LinkedHashMap<>();

    private final Map<String, Failure> unexpected = new LinkedHashMap<>();

    private final List<String> expectations = new ArrayList<>();

    public synchronized List<Failure> list() {
        return List.copyOf(this.listed.values());
    }

    /** Excuses the failures whose text contains this, before now and after. */
    public synchronized void expect(String text) {
        this.expectations.add(text);
        this.unexpected.values().removeIf(this::isExpected);
    }

    /** Ends a test: returns what it did not expect, and forgets what it did. */
    public synchronized List<Failure> takeUnexpected() {
        List<Failure> failures = List.copyOf(this.unexpected.values());
        this.unexpected.clear();
        this.expectations.clear();
        return failures;
    }

    /** Fails a test for the failures that it did not expect, and forgets them. */
    public void verify() {
        List<Failure> failures = takeUnexpected();
        if (!failures.isEmpty()) {
            throw new AssertionError(failures.stream()
                    .map(String::valueOf)
                    .collect(Collectors.joining(
                            "\n  ",
                            "The game's scripts failed:\n  ",
                            "\nIf the test means them to, call expectScriptError")));
        }
    }

    /** Empties the list. What was not expected still fails the test. */
    public synchronized void clear() {
        this.listed.clear();
    }

    synchronized void add(Failure failure, boolean failsTest) {
        if (this.listed.size() < LIMIT && this.listed.putIfAbsent(failure.text(), failure) == null) {
            logger.log(Level.WARNING, "The game''s script failed: {0}", failure);
        }
        if (failsTest && this.unexpected.size() < LIMIT && !isExpected(failure)) {
            this.unexpected.putIfAbsent(failure.text(), failure);
        }
    }

    private boolean isExpected(Failure failure) {
        return this.expectations.stream().anyMatch(failure.text()::contains);
    }

    /** The line is 0 if it is unknown. */
    public record Failure(
            String file,
            int line,
            String callback,
            String message,
            @Nullable String playerId,
            @Nullable JsonNode input) {

        private static final int INPUT_CHARACTERS = 200;

        public Failure(String file, int line, String callback, String message) {
            this(file, line, callback, message, null, null);
        }

        /** What went wrong, without its cause. */
        public String text() {
            return this.file + ((this.line > 0) ? ":" + this.line : "") + ": in " + this.callback + ": " + this.message;
        }

        @Override
        public String toString() {
            String json = (this.input != null) ? ", input " + this.input : "";
            String shown = (json.length() > INPUT_CHARACTERS) ? json.substring(0, INPUT_CHARACTERS) + "..." : json;
            return text() + ((this.playerId != null) ? " (player " + this.playerId + shown + ")" : "");
        }
    }
}
