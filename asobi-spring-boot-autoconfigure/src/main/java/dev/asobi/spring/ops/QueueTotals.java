package dev.asobi.spring.ops;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The matchmaker's latest sample of itself, which has no time until the first is taken. */
public record QueueTotals(
        int waiting,
        int modes,
        @Nullable Instant sampledAt,
        @Nullable Long ageMs) {}
