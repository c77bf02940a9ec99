package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/**
 * What happened when a {@code world.tick} was applied. For a delta that follows on, all clients share one instance.
 *
 * @param resolved a binary frame with ids in place of slots, and without the updates whose slots are unknown; or
 *     {@code null} for a text frame, which needs no change
 * @param zonesLeftOut how many zones this frame put out of the view, for lack of room
 */
public record TickResult(Outcome outcome, @Nullable Frame resolved, int zonesLeftOut) {

    static final TickResult IGNORED = new TickResult(Outcome.IGNORED, null, 0);

    /** Returns the frame to give to listeners. */
    public Frame forListeners(Frame received) {
        return (this.resolved != null) ? this.resolved : received;
    }

    TickResult with(Outcome outcome) {
        return (outcome == this.outcome) ? this : new TickResult(outcome, this.resolved, this.zonesLeftOut);
    }

    /** What became of a frame. */
    public enum Outcome {

        /** It followed on from the zone's last frame, or took the zone out of view. */
        APPLIED,

        /** It replaced the zone's table. */
        KEYFRAME,

        /** It was stale, or its zone has had no keyframe. */
        IGNORED,

        /** It showed that something was missed: see {@link WorldModel#needingResync()}. */
        GAP,

        /** It is binary, and no keyframe will say which entities it means. Only the text wire can show the zone. */
        NEEDS_TEXT
    }
}
