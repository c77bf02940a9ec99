package dev.asobi.spring.test;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.springframework.core.NestedExceptionUtils;

/** What the application's clients threw with nothing to handle it, until a test ends. Safe on any thread. */
final class BotFailures implements BiConsumer<String, Throwable> {

    /** The name under which the client looks for this bean, whose type is the JDK's so that it needs none of ours. */
    static final String BEAN_NAME = "asobiUnhandledFailures";

    private static final int MAX_KEPT = 1000;

    private static final int MAX_SHOWN = 10;

    /** By their text, so that a schedule which fails on every run is listed once. */
    private final Map<String, Throwable> unexpected = new LinkedHashMap<>();

    private final List<String> expectations = new ArrayList<>();

    @Override
    public void accept(String where, Throwable failure) {
        Throwable cause = NestedExceptionUtils.getRootCause(failure);
        String text = where + ": " + failure + ((cause != null) ? ", caused by " + cause : "");
        synchronized (this) {
            if (this.unexpected.size() < MAX_KEPT && this.expectations.stream().noneMatch(text::contains)) {
                this.unexpected.putIfAbsent(text, failure);
            }
        }
    }

    synchronized void expect(String text) {
        this.expectations.add(text);
        this.unexpected.keySet().removeIf((failure) -> failure.contains(text));
    }

    /** Ends a test: throws what it did not expect, and forgets what it did. */
    synchronized void verify() {
        Map<String, Throwable> failures = new LinkedHashMap<>(this.unexpected);
        this.unexpected.clear();
        this.expectations.clear();
        if (failures.isEmpty()) {
            return;
        }
        StringBuilder message = new StringBuilder("The application's bots failed:");
        failures.keySet().stream()
                .limit(MAX_SHOWN)
                .forEach((text) -> message.append("\n  ").append(text));
        if (failures.size() > MAX_SHOWN) {
            message.append("\n  and ").append(failures.size() - MAX_SHOWN).append(" more");
        }
        message.append("\nIf the test means them to, call expectBotFailure");
        throw new AssertionError(
                message.toString(), failures.values().iterator().next());
    }
}
