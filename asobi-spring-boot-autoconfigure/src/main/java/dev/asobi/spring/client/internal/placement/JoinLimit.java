package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.support.internal.ratelimit.RateWindow;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * The client's share of the server's limit on joins. The server allows a burst of ten, but its windows last up to two
 * minutes and it counts the one before up to twice. A player that keeps joining is therefore sure to be let through only
 * about four times in two minutes.
 */
final class JoinLimit {

    /** Refusals in a row after which the tries slow down to a pace that can last. */
    private static final int QUICK_TRIES = 3;

    /**
     * A pause between joins that the server's limit always allows, even after the quick tries and one earlier join.
     */
    private static final long SUSTAINABLE_PAUSE = TimeUnit.SECONDS.toNanos(45);

    private static final int DEFAULT_PER_MINUTE = 9;

    /** The joins that the server has counted in the last minute. */
    final RateWindow window;

    private final long sustainablePause;

    /** Creates a limit; zero means none. A higher one than the default shortens the pause in proportion. */
    JoinLimit(int perMinute) {
        this.window = new RateWindow(perMinute, Duration.ofMinutes(1));
        this.sustainablePause =
                (perMinute == 0) ? 0 : SUSTAINABLE_PAUSE * DEFAULT_PER_MINUTE / Math.max(DEFAULT_PER_MINUTE, perMinute);
    }

    /** Returns the least time to wait after so many refusals in a row that the server has counted. */
    long pauseAfter(int refusals, RandomGenerator random) {
        if (refusals < QUICK_TRIES - 1) {
            return 0;
        }
        // The last quick try waits a little, so that it outlasts a refusal of a few seconds.
        long pause = (refusals < QUICK_TRIES) ? this.sustainablePause / 5 : this.sustainablePause;
        return (long) (pause * (1 + random.nextDouble() / 10));
    }
}
