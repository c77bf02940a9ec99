package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.game.ScriptFailures;

/**
 * Something that went wrong in a game's script while it was being played.
 *
 * @param file the script's path from the game's folder
 * @param line the line, or 0 if none is to blame
 * @param callback what the server had called, such as {@code handle_input}
 * @param message what went wrong
 */
public record ScriptError(String file, int line, String callback, String message) {

    /** Returns the text that {@link EmbeddedAsobiServer#expectScriptError} searches, such as {@code a.lua:7: in tick: boom}. */
    @Override
    public String toString() {
        return new ScriptFailures.Failure(this.file, this.line, this.callback, this.message).toString();
    }
}
