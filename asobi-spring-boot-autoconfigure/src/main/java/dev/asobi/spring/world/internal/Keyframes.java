package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.world.WorldView;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client's zones at one moment, from which another client could go on. It shares their tables, and copies none. */
public final class Keyframes {

    private final WorldView view;

    private final List<Held> zones;

    Keyframes(WorldView view, List<ZoneFeed> feeds) {
        this.view = view;
        this.zones = feeds.stream()
                .flatMap((feed) -> (feed.table != null)
                        ? Stream.of(new Held(feed.zone, feed.sequence, feed.table))
                        : Stream.empty())
                .toList();
    }

    public WorldView view() {
        return this.view;
    }

    /** Returns the zone whose copy of an entity the view shows. */
    public @Nullable Zone zoneOf(String id) {
        for (Held held : this.zones) {
            Entity entity = held.table().get(id);
            if (entity != null && isShown(entity)) {
                return held.zone();
            }
        }
        return null;
    }

    /** Returns a keyframe for each zone. Those with outdated copies of entities go first, since the newer add counts. */
    public List<WorldTick> ticks() {
        return this.zones.stream()
                .sorted(Comparator.comparing((held) -> held.entities().allMatch(this::isShown)))
                .map((held) -> new WorldTick(
                        held.zone(),
                        (held.zone() != null) ? held.sequence() : null,
                        true,
                        this.view.tick(),
                        held.entities()
                                .map((entity) -> new WorldTick.Update(WorldTick.Op.ADD, entity.id(), entity.fields()))
                                .toList()))
                .toList();
    }

    public long heapSize() {
        return this.zones.stream().mapToLong((held) -> held.table().heapSize()).sum();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isShown(Entity entity) {
        return this.view.get(entity.id()).orElse(null) == entity;
    }

    private record Held(@Nullable Zone zone, long sequence, ZoneTable table) {

        Stream<Entity> entities() {
            return IntStream.range(0, this.table.size()).mapToObj(this.table::at);
        }
    }
}
