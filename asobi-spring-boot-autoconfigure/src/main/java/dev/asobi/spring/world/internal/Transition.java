package dev.asobi.spring.world.internal;

import java.util.List;

/**
 * What one frame makes of one table.
 *
 * @param added the ids that the frame adds
 * @param result {@code APPLIED}, or {@code GAP} if the table lacked something that the frame refers to
 * @param superseded the bytes of {@code before} that {@code after} does not share
 */
record Transition(ZoneTable before, ZoneTable after, List<String> added, TickResult result, long superseded) {

    Transition endingIn(ZoneTable equalTable) {
        return new Transition(this.before, equalTable, this.added, this.result, this.before.heapSize());
    }
}
