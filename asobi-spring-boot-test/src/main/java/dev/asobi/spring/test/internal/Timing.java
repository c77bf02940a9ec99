package dev.asobi.spring.test.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The time and the chance that a server was built with.
 *
 * @param seed {@code null} for a different run each time
 * @param networkDelay one way, in virtual time
 * @param blockingLimit the real time that one task may take in virtual time
 */
public record Timing(boolean virtual, @Nullable Long seed, Duration networkDelay, Duration blockingLimit) {}
