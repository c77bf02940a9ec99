package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.WorldView;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the player's own entity spawns and when it is gone. While it crosses a border, the server can show it in
 * no zone for a moment, so it counts as gone only after a grace period.
 */
final class SelfWatch {

    private static final long GRACE = TimeUnit.SECONDS.toNanos(1);

    /** After a teleport the entity shows at its new zone's next broadcast, which can be seconds away. */
    private static final long GRACE_AFTER_LEAVING_ZONE = TimeUnit.SECONDS.toNanos(10);

    private @Nullable GameEntity last;

    private boolean isMissing;

    private long missingSince;

    private long grace = GRACE;

    SelfWatch(WorldView view) {
        this.last = view.self().orElse(null);
    }

    boolean hasSpawned() {
        return this.last != null;
    }

    void leftOwnZone() {
        this.grace = GRACE_AFTER_LEAVING_ZONE;
    }

    /** Reports what the view shows, and returns whether to look again even if it does not change. */
    boolean advance(WorldView view, long now, BiConsumer<String, EntityChange> topicAndChange) {
        GameEntity before = this.last;
        GameEntity self = view.self().orElse(null);
        if (self != null) {
            this.grace = this.isMissing ? GRACE : this.grace;
            this.isMissing = false;
            this.last = self;
            if (before == null) {
                topicAndChange.accept(Topics.SPAWNED, new EntityChange(self, null));
            }
        } else if (before != null) {
            this.missingSince = this.isMissing ? this.missingSince : now;
            // A view that is cleared has no zones and no tick, and one between two zones still has its tick.
            this.isMissing = now - this.missingSince < this.grace
                    && (view.tick() > 0 || !view.zones().isEmpty());
            if (!this.isMissing) {
                this.last = null;
                this.grace = GRACE;
                topicAndChange.accept(Topics.GONE, new EntityChange(before, null));
            }
        }
        return this.isMissing;
    }

    /** Returns when the entity that was last reported gone left the view. */
    long missingSince() {
        return this.missingSince;
    }
}
