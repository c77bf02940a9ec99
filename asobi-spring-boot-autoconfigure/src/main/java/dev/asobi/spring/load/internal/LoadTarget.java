package dev.asobi.spring.load.internal;

import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ClientGroup;
import org.jspecify.annotations.Nullable;

/**
 * What a run works with in this process.
 *
 * @param ops the operator plane, if there is a secret for it
 * @param inRealTime whether the clock is the machine's, without which its CPU time means nothing
 */
public record LoadTarget(
        AsobiFleet fleet,

        ServerRuntime runtime,
        @Nullable AsobiOps ops,

        int shardIndex,
        int shardCount,
        boolean inRealTime) {

    ClientGroup group() {
        return this.runtime.group(this.fleet.name());
    }
}
