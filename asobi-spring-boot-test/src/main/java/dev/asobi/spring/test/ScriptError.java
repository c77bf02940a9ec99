package dev.asobi.spring.test;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Something that went wrong in a game's script while it was being played.
 *
 * <p>A callback that raises an error behaves as on the real server. All that it wrote to tables and variables is
 * undone, what it had sent stays sent, and the game goes on. A callback that returns nothing where it must return its
 * state crashes the match, world or zone, and the players are not told. A world then starts again, empty and under the
 * same id.
 *
 * <p>Each such error fails the test when the test ends, and is listed by {@code state().scriptErrors()}. To provoke
 * one on purpose, call {@code expectScriptError} with a part of its text, which reads like
 * {@code match.lua:12: in handle_input: dug upwards!}.
 *
 * <p>Mistakes that the real server ignores or only logs also count as errors. Examples are {@code _finished} without a
 * {@code _result} table, and a {@code _vote} in a world, which Asobi 0.97 never starts. An error that recurs on every
 * tick fails only the first test that sees it.
 *
 * <p>Two errors are equal if they differ only in their player and input. An error that recurs is listed with the first.
 *
 * @param file the script's path from the game's folder
 * @param line the line, or 0 if none is to blame
 * @param callback what the server had called, such as {@code handle_input}
 * @param message what went wrong
 * @param playerId the player for whom the callback ran, or {@code null} if it ran for none
 * @param input what that player sent, which is an input or the context of a join, or {@code null} for any other callback
 */
public record ScriptError(
        String file,
        int line,
        String callback,
        String message,
        @Nullable String playerId,
        @Nullable JsonNode input) {

    /** Creates an error with no player or input, to compare with one that happened. */
    public ScriptError(String file, int line, String callback, String message) {
        this(file, line, callback, message, null, null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ScriptError error
                && this.file.equals(error.file)
                && this.line == error.line
                && this.callback.equals(error.callback)
                && this.message.equals(error.message);
    }

    @Override
    public int hashCode() {
        return Objects.hash(this.file, this.line, this.callback, this.message);
    }

    /** Returns the text that {@link EmbeddedAsobiServer#expectScriptError} searches, such as {@code a.lua:7: in tick: boom}. */
    @Override
    public String toString() {
        return this.file + ((this.line > 0) ? ":" + this.line : "") + ": in " + this.callback + ": " + this.message;
    }
}
