package dev.asobi.spring.protocol;

import org.jspecify.annotations.Nullable;

/** {@code module.event}: an extension's push. Listen to the event's own name to get {@code data} as the payload. */
public record ModuleEvent(@Nullable String module, String event, GameData data) {}
