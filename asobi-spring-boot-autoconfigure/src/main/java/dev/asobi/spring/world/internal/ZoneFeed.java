package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.Zone;
import org.jspecify.annotations.Nullable;

/** One client's place in one zone's sequence. */
final class ZoneFeed {

    /** Null for a server older than zoned frames. */
    final @Nullable Zone zone;

    /** Null until the zone's first keyframe. */
    @Nullable
    ZoneTable table;

    long sequence;

    boolean needsResync;

    int framesWithoutKeyframe;

    /** The size of the table that the view had no room for, or 0 if the zone is not left out. */
    long leftOutSize;

    /** The client's count of frames when this zone last sent one. */
    long lastHeard;

    ZoneFeed(@Nullable Zone zone) {
        this.zone = zone;
    }

    boolean holdsEntities() {
        return this.table != null && this.table.size() > 0;
    }
}
