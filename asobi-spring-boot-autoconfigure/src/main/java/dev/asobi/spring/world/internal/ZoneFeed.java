package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.Zone;
import org.jspecify.annotations.Nullable;

/** What one client knows of one zone: its table, and how far its sequence has come. A bot has about nine, so they are small. */
final class ZoneFeed {

    /** Null for a server older than zoned frames. */
    final @Nullable Zone zone;

    /** Null until the zone's first keyframe. */
    @Nullable
    ZoneTable table;

    long sequence;

    boolean needsResync;

    Slots slots = Slots.BOUND;

    byte framesWithoutKeyframe;

    /** The size of the table that the view had no room for, or 0 if the zone is not left out. */
    int leftOutSize;

    /** The client's count of frames when this zone last sent one. */
    long lastFrameAt;

    ZoneFeed(@Nullable Zone zone) {
        this.zone = zone;
    }

    boolean holdsEntities() {
        return this.table != null && this.table.size() > 0;
    }

    /** Notes a frame that the table has taken. */
    void updateSlots(boolean keyframe, boolean binary) {
        if (binary) {
            this.slots = keyframe ? Slots.BOUND : this.slots;
        } else if (keyframe && this.slots == Slots.ASKED_FOR) {
            this.slots = Slots.REFUSED;
        } else if (this.slots == Slots.BOUND) {
            this.slots = Slots.IN_DOUBT;
        }
    }

    /** What is known of the slots by which the zone's binary frames name its entities. */
    enum Slots {

        /** Every frame since the last keyframe was binary, and so was that. */
        BOUND,

        /**
         * A frame came as text. It bound no slots, and the server may since have reassigned them all. The server means
         * to send a keyframe next, but forgets that if the zone is still for one broadcast.
         */
        IN_DOUBT,

        /** A binary frame came while they were in doubt, and a keyframe is to be asked for. */
        ASKED_FOR,

        /** That keyframe came as text, so the zone holds something that the binary wire cannot carry. */
        REFUSED
    }
}
