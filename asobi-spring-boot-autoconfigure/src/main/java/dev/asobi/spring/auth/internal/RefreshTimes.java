package dev.asobi.spring.auth.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** When to refresh in the background: at random, so that bots that signed in together do not come back together. */
final class RefreshTimes {

    private static final double EARLIEST = 0.5;

    private static final double LATEST = 0.8;

    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    private RefreshTimes() {}

    /** Returns nanoseconds from now. A token that is already old gets the first half of what is left of its life. */
    static long untilRefresh(Duration lifetime, long age) {
        long life = lifetime.toNanos();
        double from = Math.max(0, EARLIEST * life - age);
        double to = Math.max(0, Math.max(LATEST * life - age, (life - age) / 2.0));
        return between(from, to);
    }

    static long afterFailure(Duration lifetime) {
        double longest = Math.min(lifetime.toNanos() / 20.0, (double) LONGEST_RETRY.toNanos());
        return between(longest / 2, longest);
    }

    private static long between(double from, double to) {
        return (long) (from + ThreadLocalRandom.current().nextDouble() * (to - from));
    }
}
