package dev.asobi.spring.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code world.tick}: what changed in one zone. A keyframe comes when a zone comes into sight, and a last frame
 * with no {@code frameSeq} when it goes out of sight.
 *
 * <p>Read positions from the {@code WorldView}, because adding ticks up in one map goes wrong. When an entity
 * crosses a border, the new zone can add it before the old zone removes it. A frame can be lost, repeated, skipped
 * by a full lane, or left over from the previous world. A keyframe also removes the entities that it leaves out.
 *
 * <p>On the binary wire, the server still sends a frame as text if it has a nested field or more than 32 field
 * names. The binary frames of a zone that keeps such an entity cannot be read, so the client changes to the text
 * wire for good, with the effects of a dropped socket. A binary update names its entity by a number that an
 * earlier frame assigned. If that frame was lost, the tick lacks the update.
 *
 * @param zone the zone, or {@code null} from a server older than zoned frames
 * @param frameSeq the frame's place in its zone's sequence, or {@code null} in the zone's last frame
 * @param keyframe whether the updates are all that the zone holds
 * @param tick the world's tick, or 0 in a keyframe or a last frame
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
