package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.game.UnexpectedFailures;
import java.util.Map;
import java.util.function.BiConsumer;
import org.springframework.core.NestedExceptionUtils;

/** What the application's clients threw with nothing to handle it, until a test ends. Safe on any thread. */
final class BotFailures extends UnexpectedFailures<Throwable> implements BiConsumer<String, Throwable> {

    /** The name under which the client looks for this bean, whose type is the JDK's so that it needs none of ours. */
    static final String BEAN_NAME = "asobiUnhandledFailures";

    private static final int MAX_SHOWN = 10;

    @Override
    public void accept(String where, Throwable failure) {
        Throwable cause = NestedExceptionUtils.getRootCause(failure);
        add(where + ": " + failure + ((cause != null) ? ", caused by " + cause : ""), failure);
    }

    /** Ends a test: throws what it did not expect, and forgets what it did. */
    void verify() {
        Map<String, Throwable> failures = take();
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
