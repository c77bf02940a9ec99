package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.support.internal.ClientGroup;
import java.util.Map;

/** A rule that puts a fleet's idle bots to work while the fleet runs. */
public interface FleetPolicy {

    /** Starts afresh for a fleet. */
    Running start(Context fleet);

    /** A policy that has started. */
    interface Running {

        /** Stops, and gives each bot back as soon as that is in no match. */
        void stop();

        /** Lets go of the bots that stay in their worlds for another process, and returns the id of each one's world. */
        default Map<Bot, String> handOver() {
            return Map.of();
        }

        /** Takes charge of a bot that was left in a world, if this policy keeps bots in worlds. */
        default void adopt(Bot bot, String worldId) {}
    }

    /** What a policy may use of its fleet. */
    record Context(
            FleetSpec spec, ClientGroup group, BotPool pool, LocalBots localBots, ClientEnvironment environment) {}
}
