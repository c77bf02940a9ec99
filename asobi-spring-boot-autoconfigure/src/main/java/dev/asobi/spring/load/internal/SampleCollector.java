package dev.asobi.spring.load.internal;

import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.HdrHistogram.Recorder;

/** Takes samples from any thread without a lock, until the runner collects them. */
public final class SampleCollector {

    /** A series of waits is recorded in no more steps than this, however long the outage behind it. */
    private static final int MAX_STEPS = 200;

    private final Map<String, Recorder> recorders = new ConcurrentHashMap<>();

    private final Map<String, LongAdder> counts = new ConcurrentHashMap<>();

    private final Map<Figure, CappedNames> reasons = new ConcurrentHashMap<>();

    private final List<EndedStage> endedStages = new CopyOnWriteArrayList<>();

    /** No stage has ended before a run begins, so the time does not matter until then. */
    private volatile LongSupplier clock = () -> 0;

    /** Forgets all of an earlier run. */
    void beginRun(LongSupplier clock) {
        this.clock = clock;
        this.endedStages.clear();
        collect();
    }

    void endStage(long now) {
        this.endedStages.add(new EndedStage(now, new SampleCollector()));
    }

    /** Returns the collector of the stage that was running at a time, which is this one unless that stage has ended. */
    SampleCollector forStageAt(long nanoTime) {
        for (EndedStage stage : this.endedStages) {
            if (nanoTime - stage.end() < 0) {
                return stage.late();
            }
        }
        return this;
    }

    /** Returns what has come for a stage since it ended, or since the last call. */
    Measurements collectLate(int stage) {
        return this.endedStages.get(stage).late().collect();
    }

    /** Records a sample of a Micrometer timer that has just stopped, for the stage in which it was started. */
    public void time(String name, long nanos) {
        forStageAt(this.clock.getAsLong() - nanos).record(name, nanos / 1000, 1);
    }

    void time(Figure figure, long nanos) {
        record(figure.name(), nanos / 1000, 1);
    }

    /** Records waits that ended together, and began at even steps. */
    void times(Figure figure, long longestNanos, long stepNanos, long count) {
        long group = (count + MAX_STEPS - 1) / MAX_STEPS;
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

    /** Adds to a count, and to its detail for one reason. */
    void count(Figure figure, String reason, long count) {
        count(figure, count);
        CappedNames names = this.reasons.computeIfAbsent(figure, (key) -> new CappedNames());
        count(figure.name() + "/" + names.cap(LogText.of(reason)), count);
    }

    /** Returns all that came since the last call, as one second's. */
    Measurements collect() {
        Measurements second = new Measurements(1);
        this.recorders.forEach((name, recorder) -> second.add(name, recorder.getIntervalHistogram()));
        this.counts.forEach((name, count) -> second.add(name, count.sumThenReset()));
        return second;
    }

    private record EndedStage(long end, SampleCollector late) {}
}
