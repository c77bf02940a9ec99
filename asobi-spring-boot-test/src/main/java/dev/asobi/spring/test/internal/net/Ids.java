package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Makes ids that sort by age, as the real server's version 7 UUIDs do. A script's {@code pairs} depends on that. */
public final class Ids {

    private static final int COUNTER_BITS = 12;

    private final Timers timers;

    private final RandomGenerator random;

    private long last;

    public Ids(Timers timers, RandomGenerator random) {
        this.timers = timers;
        this.random = random;
    }

    public String next() {
        this.last = Math.max(this.last + 1, this.timers.epochMillis() << COUNTER_BITS);
        long high = (this.last >>> COUNTER_BITS) << 16 | 0x7000 | (this.last & 0xFFF);
        return new UUID(high, this.random.nextLong() >>> 2 | Long.MIN_VALUE).toString();
    }
}
