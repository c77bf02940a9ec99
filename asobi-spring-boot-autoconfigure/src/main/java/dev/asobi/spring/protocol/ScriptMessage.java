package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code module.message}, or by its older name {@code game.message}: what a script sent to this player. */
public record ScriptMessage(@Nullable String module, GameData message) {}
