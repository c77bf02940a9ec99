package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.support.internal.ClientGroup;

/** A rule that puts a fleet's idle bots to work while the fleet runs. */
public interface FleetPolicy {

    /** Starts afresh for a fleet, and returns what stops it. It then gives each bot back as soon as that is in no match. */
    Runnable start(Context fleet);

    /** What a policy may use of its fleet. */
    record Context(
            FleetSpec spec, ClientGroup group, BotPool pool, LocalBots localBots, ClientEnvironment environment) {}
}
