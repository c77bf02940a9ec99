package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.placement.JoinPlan;

/** A fleet as configured. This process runs the bots whose index modulo {@code shardCount} is {@code shardIndex}. */
public record FleetSpec(
        String name, int size, BotIdentities identities, JoinPlan plan, int shardIndex, int shardCount) {

    public static final int LARGEST = 1_000_000;
}
