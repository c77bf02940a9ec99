package dev.asobi.spring.load.internal;

import java.util.concurrent.TimeUnit;

/** Reads a world's tick rate off the tick numbers that one bot hears, with one reading for each second. Not thread-safe. */
final class TickRate {

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final SampleCollector collector;

    private long highest;

    private long fromTick;

    private long fromTime;

    private long lastSpan = SECOND;

    /** How many seconds from {@link #fromTime} on have their reading already. */
    private long counted;

    TickRate(SampleCollector collector) {
        this.collector = collector;
    }

    /** Only a tick's first frame counts. Keyframes and the frames for a zone that the bot leaves carry 0, and never count. */
    void tickReceived(long tick, long now) {
        if (tick <= this.highest) {
            return;
        }
        boolean isFirst = this.highest == 0;
        this.highest = tick;
        long span = now - this.fromTime;
        if (!isFirst && span < SECOND) {
            return;
        }
        if (!isFirst) {
            record((double) (tick - this.fromTick) * SECOND / span, now);
            this.lastSpan = span;
        }
        this.fromTick = tick;
        this.fromTime = now;
        this.counted = 0;
    }

    /** Counts a silence as no ticks. A world in which nothing moves is silent too, so call it only while acks are overdue. */
    void countSilence(long now) {
        long span = now - this.fromTime;
        if (this.highest > 0 && span > 2 * this.lastSpan) {
            record(0, now);
        }
    }

    /** Gives each second that has no reading yet to the stage in which it ended. */
    private void record(double rate, long now) {
        for (long seconds = (now - this.fromTime) / SECOND; this.counted < seconds; this.counted++) {
            this.collector
                    .forStageAt(this.fromTime + (this.counted + 1) * SECOND)
                    .level(Figure.TICK_RATE, rate, 1);
        }
    }

    void leftWorld() {
        this.highest = 0;
    }
}
