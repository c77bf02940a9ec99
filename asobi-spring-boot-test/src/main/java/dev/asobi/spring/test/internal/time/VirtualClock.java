package dev.asobi.spring.test.internal.time;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A simulation's time as a date, which is the same at the start of every run. */
public final class VirtualClock extends Clock {

    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Simulation simulation;

    private final ZoneId zone;

    public VirtualClock(Simulation simulation) {
        this(simulation, ZoneOffset.UTC);
    }

    private VirtualClock(Simulation simulation, ZoneId zone) {
        this.simulation = simulation;
        this.zone = zone;
    }

    @Override
    public Instant instant() {
        return START.plusNanos(this.simulation.nanoTime());
    }

    @Override
    public ZoneId getZone() {
        return this.zone;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return new VirtualClock(this.simulation, zone);
    }
}
