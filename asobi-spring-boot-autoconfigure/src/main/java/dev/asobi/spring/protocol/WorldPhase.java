package dev.asobi.spring.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** {@code world.phase_changed}: the world's phase, which is {@code null} after the last. The server repeats it now and then. */
public record WorldPhase(
        @Nullable String worldId,
        @Nullable String phase,
        @Nullable String status,
        @Nullable Instant startedAt,
        GameData remainingMs,
        GameData startCondition,
        GameData config,
        GameData timers) {}
