package dev.asobi.spring.test.internal;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The time and the chance that a server was built with.
 *
 * @param seed {@code null} for a different run each time
 * @param networkDelay one way, in virtual time
 * @param blockingLimit the real time that one task may take in virtual time
 */
public record Timing(boolean virtual, @Nullable Long seed, Duration networkDelay, Duration blockingLimit) {

    /** Fills in the defaults, and refuses what real time would ignore. */
    public static Timing of(
            boolean virtual, @Nullable Long seed, @Nullable Duration networkDelay, @Nullable Duration blockingLimit) {
        if (!virtual && (networkDelay != null || blockingLimit != null)) {
            throw new IllegalArgumentException("networkDelay and blockingLimit need virtualTime");
        }
        return new Timing(
                virtual,
                (virtual && seed == null) ? Long.valueOf(0) : seed,
                Objects.requireNonNullElse(networkDelay, Duration.ZERO),
                Objects.requireNonNullElse(blockingLimit, Duration.ofSeconds(10)));
    }
}
