package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code module.error}, or by its older name {@code game.error}: a script failed on this player's input. */
public record ScriptError(
        @Nullable String module,
        @Nullable String callback,
        @Nullable String script,
        String message) {}
