package dev.asobi.spring.client.internal.placement;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place that the player is in, or is to return to.
 *
 * @param id unknown for a world that the server resumed unasked, and for a place that is gone
 * @param request how the player first came in, or {@code null} if the server put it there
 * @param ctx the context with which to return
 * @param since when the player came in, or began to return
 */
record Membership(
        @Nullable String id,
        @Nullable String mode,
        @Nullable JoinRequest request,
        Map<String, ?> ctx,
        long since) {

    static Membership of(@Nullable String id, @Nullable String mode, @Nullable JoinRequest request, long now) {
        // Interned, since a whole fleet may be in one world.
        return new Membership(
                (id != null) ? id.intern() : null,
                (mode != null) ? mode.intern() : null,
                request,
                (request != null) ? request.extras() : Map.of(),
                now);
    }

    Membership withId(@Nullable String id) {
        return new Membership(id, this.mode, this.request, this.ctx, this.since);
    }

    Membership from(long now) {
        return new Membership(this.id, this.mode, this.request, this.ctx, now);
    }

    /** Returns the way to this very place if there is one, else to one like it. */
    @Nullable
    JoinRequest rejoinRequest(PlaceType type) {
        return (type == PlaceType.QUEUE || this.id == null) ? this.request : JoinRequest.byId(type, this.id, this.ctx);
    }
}
