package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.load.internal.SampleCollector;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.cumulative.CumulativeTimer;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.core.instrument.distribution.pause.PauseDetector;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Hands each sample of the named timers to a load run. It is a registry, since only a registry sees single samples. */
public final class LoadTimers extends SimpleMeterRegistry {

    private final List<String> names;

    private final SampleCollector collector;

    public LoadTimers(List<String> names, SampleCollector collector) {
        this.names = names;
        this.collector = collector;
    }

    /** Says whether a registry is this one, or a composite that forwards to it. */
    public boolean receivesFrom(@Nullable MeterRegistry registry) {
        return equals(registry)
                || (registry instanceof CompositeMeterRegistry composite
                        && composite.getRegistries().stream().anyMatch(this::receivesFrom));
    }

    @Override
    protected Timer newTimer(Meter.Id id, DistributionStatisticConfig distribution, PauseDetector pauses) {
        if (!this.names.contains(id.getName())) {
            return super.newTimer(id, distribution, pauses);
        }
        return new CumulativeTimer(id, this.clock, distribution, pauses, getBaseTimeUnit()) {

            @Override
            protected void recordNonNegative(long amount, TimeUnit unit) {
                super.recordNonNegative(amount, unit);
                LoadTimers.this.collector.time(id.getName(), unit.toNanos(amount));
            }
        };
    }
}
