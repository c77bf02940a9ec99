package dev.asobi.spring.support.internal;

import dev.asobi.spring.support.internal.concurrent.RunTimes;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The clients that share a meter tag and a log: a fleet, or the service's own client with those that the factory makes.
 *
 * @param requestTypes caps the request types that become tag values
 * @param loadMonitors makes the monitor with which a load run measures each new client; outside a run it gives none
 * @param listenerTimes how long the listeners of ticks, acks and states take
 * @param scheduleTimes how long the schedules take
 * @param routineTimes how long the routines' steps and conditions take
 */
public record ClientGroup(
        String name,
        ClientMeters meters,
        ThrottledLog log,
        CappedNames requestTypes,
        AtomicReference<Supplier<LoadMonitor>> loadMonitors,
        RunTimes listenerTimes,
        RunTimes scheduleTimes,
        RunTimes routineTimes) {

    public static final String DEFAULT = "default";

    /** Creates a group. An application that asks for virtual threads gets them for all its listeners and schedules. */
    public ClientGroup(
            String name, ClientMeters meters, ThrottledLog log, CappedNames requestTypes, boolean hasVirtualLanes) {
        this(
                name,
                meters,
                log,
                requestTypes,
                new AtomicReference<>(() -> LoadMonitor.OFF),
                new RunTimes(!hasVirtualLanes),
                new RunTimes(!hasVirtualLanes),
                new RunTimes(true));
    }

    /** The service's own clients go ahead of the bots in a shared rate limit. */
    public Priority priority() {
        return isFleet() ? Priority.NORMAL : Priority.HIGH;
    }

    public boolean isFleet() {
        return !DEFAULT.equals(this.name);
    }
}
