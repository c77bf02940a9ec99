package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one frame makes of one table.
 *
 * @param added the ids that the frame adds
 * @param complete whether the table held everything that the frame refers to
 * @param heard for a binary frame, the same frame with ids in place of slots
 * @param superseded the bytes of {@code before} that {@code after} does not share
 */
record Transition(
        ZoneTable before,
        ZoneTable after,
        List<String> added,
        boolean complete,
        @Nullable Frame heard,
        long superseded) {

    Transition endingIn(ZoneTable equalTable) {
        return new Transition(this.before, equalTable, this.added, this.complete, this.heard, this.before.heapSize());
    }
}
