package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A zone as its subscribers know it: the table last broadcast, its sequence, and the frames that convey it. */
final class ZoneBroadcaster {

    private static final long BINARY_RETRY_MILLIS = 60_000;

    private final Coords coords;

    private final Timers timers;

    private BinaryTickEncoder wire = new BinaryTickEncoder();

    private Map<String, ObjectNode> table = Map.of();

    private long seq;

    private @Nullable ZoneFrame keyframe;

    /**
     * A frame went as text, which binds no slots, so the next broadcast must be a keyframe. As on the real server, a
     * broadcast with nothing to tell clears this flag, and later frames can name a slot that was never bound.
     */
    private boolean rebind;

    private long textUntil;

    ZoneBroadcaster(Coords coords, boolean binaryWire, Timers timers) {
        this.coords = coords;
        this.timers = timers;
        this.textUntil = binaryWire ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    ZoneFrame keyframe() {
        if (this.keyframe == null) {
            ZoneFrame.Header header = new ZoneFrame.Header(this.coords, false, this.seq, true, 0);
            List<EntityUpdate> adds = EntityUpdate.adds(this.table);
            Frame binary = binary(header, adds);
            this.keyframe = new ZoneFrame(header, adds, binary);
            this.rebind |= binary == null;
        }
        return this.keyframe;
    }

    /** Returns the frame that removes every entity from a leaving subscriber's view, or {@code null} if there are none. */
    @Nullable
    ZoneFrame leaveFrame() {
        if (this.table.isEmpty()) {
            return null;
        }
        ZoneFrame.Header header = new ZoneFrame.Header(this.coords, true, 0, false, 0);
        List<EntityUpdate> removals =
                this.table.keySet().stream().map(EntityUpdate::removal).toList();
        return new ZoneFrame(header, removals, binary(header, removals));
    }

    /** Moves on to the given entities; returns {@code null} when there is nothing to tell. */
    @Nullable
    ZoneFrame advance(long tick, Map<String, ObjectNode> entities) {
        List<EntityUpdate> updates = EntityUpdate.between(this.table, entities);
        this.table = new LinkedHashMap<>(entities);
        this.keyframe = null;
        if (updates.isEmpty()) {
            if (isBinary()) {
                this.wire.bind(entities.keySet());
                this.rebind = false;
            }
            return null;
        }
        ZoneFrame.Header header = new ZoneFrame.Header(this.coords, false, ++this.seq, false, tick);
        if (!isBinary()) {
            return new ZoneFrame(header, updates, null);
        }
        // What this frame removes has no slot yet if the slots were reset since it was added.
        this.wire.bind(updates.stream().map(EntityUpdate::id).toList());
        Frame binary = this.rebind
                ? binary(new ZoneFrame.Header(this.coords, false, this.seq, true, tick), EntityUpdate.adds(entities))
                : binary(header, updates);
        if (this.rebind && binary == null) {
            // The real server forgets every slot when a zone turns to text, and later assigns the same numbers again.
            this.wire = new BinaryTickEncoder();
            this.textUntil = this.timers.now() + BINARY_RETRY_MILLIS;
        }
        this.rebind = binary == null;
        this.wire.releaseRemoved(updates);
        return new ZoneFrame(header, updates, binary);
    }

    private boolean isBinary() {
        return this.timers.now() >= this.textUntil;
    }

    private @Nullable Frame binary(ZoneFrame.Header header, List<EntityUpdate> updates) {
        if (!isBinary()) {
            return null;
        }
        this.wire.bind(this.table.keySet());
        return this.wire.encode(header, updates);
    }
}
