package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.WorldView;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns successive views into {@code entity.*} events. Not thread-safe. */
public final class EntityTracker {

    public static final String APPEARED = "entity.appeared";

    public static final String CHANGED = "entity.changed";

    public static final String GONE = "entity.gone";

    /** How long an entity may be in no zone before it is gone: on a crossing, the remove can precede the add. */
    static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Map<String, Departure> departures = new LinkedHashMap<>();

    private WorldSnapshot last = WorldSnapshot.EMPTY;

    /** Reports what differs from the last view given, and the departures whose grace has run out. */
    public void advance(WorldView now, long nanoTime, BiConsumer<String, EntityChange> topicAndChange) {
        WorldSnapshot before = this.last;
        WorldSnapshot after = (WorldSnapshot) now;
        this.last = after;
        if (after != before) {
            Set<String> ids = new LinkedHashSet<>();
            after.collectDifferences(before, ids);
            before.collectDifferences(after, ids);
            for (String id : ids) {
                compare(before.find(id), after.find(id), nanoTime, topicAndChange);
            }
        }
        while (!this.departures.isEmpty()) {
            Departure oldest = this.departures.values().iterator().next();
            if (after.hasZones() && nanoTime - oldest.since() < GRACE_NANOS) {
                break;
            }
            this.departures.remove(oldest.entity().id());
            topicAndChange.accept(GONE, new EntityChange(oldest.entity(), null));
        }
    }

    private void compare(
            @Nullable GameEntity before,
            @Nullable GameEntity after,
            long nanoTime,
            BiConsumer<String, EntityChange> topicAndChange) {
        if (after == null) {
            if (before != null) {
                this.departures.put(before.id(), new Departure(before, nanoTime));
            }
            return;
        }
        Departure returned = this.departures.remove(after.id());
        GameEntity previous = (returned != null) ? returned.entity() : before;
        if (!after.equals(previous)) {
            topicAndChange.accept((previous == null) ? APPEARED : CHANGED, new EntityChange(after, previous));
        }
    }

    /** Returns whether an entity is missing but not yet reported gone, so that {@link #advance} is due again. */
    public boolean hasDepartures() {
        return !this.departures.isEmpty();
    }

    private record Departure(GameEntity entity, long since) {}
}
