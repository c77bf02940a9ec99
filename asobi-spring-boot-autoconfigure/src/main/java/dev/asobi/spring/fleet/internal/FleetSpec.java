package dev.asobi.spring.fleet.internal;

import java.util.List;
import java.util.function.IntFunction;

/**
 * A fleet as configured. This process runs the bots whose index modulo {@code shardCount} is {@code shardIndex}.
 *
 * @param bots describes the bot of an index
 */
public record FleetSpec(
        String name,
        int size,
        BotIdentities identities,
        IntFunction<BotSpec> bots,
        List<? extends FleetPolicy> policies,
        int shardIndex,
        int shardCount) {

    public static final int LARGEST = 1_000_000;

    /** The index of a spare process, which has no bots until it claims a shard. */
    public static final int NO_SHARD = -1;

    FleetSpec withShard(int index) {
        return new FleetSpec(this.name, this.size, this.identities, this.bots, this.policies, index, this.shardCount);
    }

    /** Says whether this shard looks after a world or a mode. Java specifies the hash, so all shards agree. */
    public boolean serves(String worldOrMode) {
        return Math.floorMod(worldOrMode.hashCode(), this.shardCount) == this.shardIndex;
    }
}
