package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.ScriptError;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What has gone wrong in the game's scripts, and which of it will fail the current test. Safe on any thread. */
public final class ScriptFailures extends UnexpectedFailures<ScriptError> {

    private static final int MAX_INPUT_SHOWN = 200;

    private static final Logger logger = System.getLogger(ScriptFailures.class.getName());

    /** Errors that differ only in their cause are equal, so each is listed with its first. */
    private final Set<ScriptError> listed = new LinkedHashSet<>();

    public synchronized List<ScriptError> list() {
        return List.copyOf(this.listed);
    }

    /** Fails a test for the errors that it did not expect, and forgets them. */
    public void verify() {
        List<String> errors =
                take().values().stream().map(ScriptFailures::withCause).toList();
        if (!errors.isEmpty()) {
            throw new AssertionError("The game's scripts failed:\n  " + String.join("\n  ", errors)
                    + "\nIf the test means them to, call expectScriptError");
        }
    }

    /** Empties the list. What was not expected still fails the test. */
    public synchronized void clear() {
        this.listed.clear();
    }

    synchronized void report(ScriptError error, boolean failsTest) {
        if (this.listed.size() < LIMIT && this.listed.add(error)) {
            logger.log(Level.WARNING, "The game''s script failed: {0}", withCause(error));
        }
        if (failsTest) {
            add(error.toString(), error);
        }
    }

    private static String withCause(ScriptError error) {
        String json = (error.input() != null) ? ", input " + error.input() : "";
        String shown = (json.length() > MAX_INPUT_SHOWN) ? json.substring(0, MAX_INPUT_SHOWN) + "..." : json;
        return error + ((error.playerId() != null) ? " (player " + error.playerId() + shown + ")" : "");
    }
}
