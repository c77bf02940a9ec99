package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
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

    private final @Nullable BinaryTickEncoder wire;

    private Map<String, ObjectNode> table = Map.of();

    private long seq;

    private @Nullable ZoneFrame keyframe;

    /**
     * A frame went as text, which binds no slots, so the next broadcast must be a keyframe. As on the real server, a
     * broadcast with nothing to tell clears this flag, and later frames can name a slot that was never bound.
     */
    private boolean rebind;

    private long textUntil = Long.MIN_VALUE;

    ZoneBroadcaster(Coords coords, boolean binaryWire, Timers timers) {
        this.coords = coords;
        this.timers = timers;
        this.wire = binaryWire ? new BinaryTickEncoder() : null;
    }

    ZoneFrame keyframe() {
        if (this.keyframe == null) {
            ZoneFrame.Header header = new ZoneFrame.Header(this.coords, false, this.seq, true, 0);
            List<EntityUpdate> adds = EntityUpdate.adds(this.table);
            this.keyframe = new ZoneFrame(header, adds);
            this.rebind |= !addBinary(this.keyframe, header, adds);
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
        ZoneFrame frame = new ZoneFrame(header, removals);
        addBinary(frame, header, removals);
        return frame;
    }

    /** Moves on to the given entities; returns {@code null} when there is nothing to tell. */
    @Nullable
    ZoneFrame advance(long tick, Map<String, ObjectNode> entities) {
        List<EntityUpdate> updates = EntityUpdate.between(this.table, entities);
        this.table = new LinkedHashMap<>(entities);
        this.keyframe = null;
        if (updates.isEmpty()) {
            if (this.wire != null && this.timers.now() >= this.textUntil) {
                this.wire.bind(entities.keySet());
                this.rebind = false;
            }
            return null;
        }
        ZoneFrame.Header header = new ZoneFrame.Header(this.coords, false, ++this.seq, false, tick);
        ZoneFrame frame = new ZoneFrame(header, updates);
        if (this.wire != null && this.timers.now() >= this.textUntil) {
            // What this frame removes has no slot yet if the slots were reset since it was added.
            this.wire.bind(updates.stream().map(EntityUpdate::id).toList());
            if (!this.rebind) {
                this.rebind = !addBinary(frame, header, updates);
            } else if (addBinary(
                    frame,
                    new ZoneFrame.Header(this.coords, false, this.seq, true, tick),
                    EntityUpdate.adds(entities))) {
                this.rebind = false;
            } else {
                this.wire.reset();
                this.textUntil = this.timers.now() + BINARY_RETRY_MILLIS;
            }
            updates.stream()
                    .filter(update -> update.op() == EntityUpdate.Op.REMOVE)
                    .map(EntityUpdate::id)
                    .forEach(this.wire::release);
        }
        return frame;
    }

    private boolean addBinary(ZoneFrame frame, ZoneFrame.Header header, List<EntityUpdate> updates) {
        if (this.wire == null || this.timers.now() < this.textUntil) {
            return false;
        }
        this.wire.bind(this.table.keySet());
        byte[] bytes = this.wire.encode(header, updates);
        if (bytes != null) {
            frame.setBinary(bytes);
        }
        return bytes != null;
    }
}
