package dev.asobi.spring.test.internal.time;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whether a server runs in virtual time, and the seed of its random numbers.
 *
 * @param seed {@code null} for a different run each time
 * @param networkDelay one way, in virtual time
 * @param blockingLimit the real time that one task may take in virtual time
 */
public record TimeSettings(boolean virtual, @Nullable Long seed, Duration networkDelay, Duration blockingLimit) {

    /** Fills in the defaults, and refuses what real time would ignore. */
    public static TimeSettings of(
            boolean virtual, @Nullable Long seed, @Nullable Duration networkDelay, @Nullable Duration blockingLimit) {
        if (!virtual && (networkDelay != null || blockingLimit != null)) {
            throw new IllegalArgumentException("networkDelay and blockingLimit need virtualTime");
        }
        return new TimeSettings(
                virtual,
                (virtual && seed == null) ? Long.valueOf(0) : seed,
                Objects.requireNonNullElse(networkDelay, Duration.ZERO),
                Objects.requireNonNullElse(blockingLimit, Duration.ofSeconds(10)));
    }
}
