package dev.asobi.spring.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code world.tick}: what changed in one zone. Read positions from the {@code WorldView}: ticks can be stale, or shed
 * by a busy lane, so adding them up by hand goes wrong.
 *
 * @param zone the zone, or {@code null} from a server older than zoned frames
 * @param frameSeq the frame's place in its zone's sequence, or {@code null} for the zone's farewell
 * @param keyframe whether the updates are all that the zone holds
 * @param tick the world's tick, or 0 in a keyframe or farewell
 * @param updates the changes
 */
public record WorldTick(
        @Nullable Zone zone, @Nullable Long frameSeq, boolean keyframe, long tick, List<Update> updates) {

    /** The change to one entity: all its fields when added, the changed ones when updated, none when removed. */
    public record Update(Op op, String id, Map<String, @Nullable Object> fields) {}

    /** What an update does. */
    public enum Op {
        /** The entity is new to the zone. */
        ADD,
        /** Some of its fields changed. */
        UPDATE,
        /** It left the zone. */
        REMOVE
    }
}
