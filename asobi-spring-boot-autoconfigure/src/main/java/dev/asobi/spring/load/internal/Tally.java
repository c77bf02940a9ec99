package dev.asobi.spring.load.internal;

import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.LogText;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.Recorder;

/** Takes samples from any thread without a lock, until the runner collects them. */
public final class Tally {

    /** A series of waits is recorded in no more steps than this, however long the outage behind it. */
    private static final int MOST_STEPS = 200;

    private final Map<String, Recorder> recorders = new ConcurrentHashMap<>();

    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();

    private final CappedNames reasons = new CappedNames();

    /** Records a wait under the name of a figure, which for a Micrometer timer is the timer's. */
    public void time(String name, long nanos) {
        record(name, nanos / 1000, 1);
    }

    void time(Figure figure, long nanos) {
        time(figure.name(), nanos);
    }

    /** Records waits that ended together, and began at even steps. */
    void times(Figure figure, long longestNanos, long stepNanos, long count) {
        long group = (count + MOST_STEPS - 1) / MOST_STEPS;
        for (long done = 0; done < count; done += group) {
            record(figure.name(), (longestNanos - done * stepNanos) / 1000, Math.min(group, count - done));
        }
    }

    void level(Figure figure, double value, long seconds) {
        record(figure.name(), Math.round(value * Unit.THOUSANDTHS), seconds);
    }

    private void record(String name, long thousandths, long count) {
        this.recorders
                .computeIfAbsent(name, (key) -> new Recorder(Measurements.DIGITS))
                .recordValueWithCount(Math.max(0, thousandths), count);
    }

    void count(Figure figure, long count) {
        count(figure.name(), count);
    }

    void count(String name, long count) {
        this.counts.computeIfAbsent(name, (key) -> new LongAdder()).add(count);
    }

    void refusals(String reason, long count) {
        count(Figure.REFUSALS, count);
        count(Figure.REFUSALS.name() + "/" + this.reasons.cap(LogText.of(reason)), count);
    }

    /** Returns all that came since the last call, as one second's. */
    Measurements collect() {
        Measurements second = new Measurements(1);
        this.recorders.forEach((name, recorder) -> second.add(name, recorder.getIntervalHistogram()));
        this.counts.forEach((name, count) -> second.add(name, count.sumThenReset()));
        return second;
    }
}
