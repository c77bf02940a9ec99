package dev.asobi.spring.auth.internal;

import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** When to refresh in the background: at random, so that bots that signed in together do not come back together. */
final class RefreshTimes {

    private static final double EARLIEST = 0.5;

    private static final double LATEST = 0.8;

    private static final Duration MAX_RETRY = Duration.ofMinutes(1);

    private RefreshTimes() {}

    /** Returns nanoseconds from now. A token that is already old gets the first half of what is left of its life. */
    static long untilRefresh(Duration lifetime, long age, RandomGenerator random) {
        long life = lifetime.toNanos();
        double from = Math.max(0, EARLIEST * life - age);
        double to = Math.max(0, Math.max(LATEST * life - age, (life - age) / 2.0));
        return (long) (from + random.nextDouble() * (to - from));
    }

    static long afterFailure(Duration lifetime, RandomGenerator random) {
        Duration longest = Duration.ofNanos(Math.min(lifetime.toNanos() / 20, MAX_RETRY.toNanos()));
        return new Backoff(longest.dividedBy(2), longest).delay(1, random);
    }
}
