package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.world.WorldView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link WorldView}. Of a {@link ZoneFeed} it uses only the identity and the zone. */
final class WorldSnapshot implements WorldView, Backlog.State {

    static final WorldSnapshot EMPTY =
            new WorldSnapshot(null, new ZoneFeed[0], new ZoneTable[0], EntityOwners.NONE, 0, 0, null);

    private final @Nullable String playerId;

    private final ZoneFeed[] feeds;

    private final ZoneTable[] tables;

    private final EntityOwners owners;

    private final long tick;

    /** A running total of the bytes that this client's earlier views held and the next did not. */
    private final long superseded;

    private final @Nullable Self self;

    /** Takes {@code self} if it is known to be unchanged, and otherwise looks for it. */
    private WorldSnapshot(
            @Nullable String playerId,
            ZoneFeed[] feeds,
            ZoneTable[] tables,
            EntityOwners owners,
            long tick,
            long superseded,
            @Nullable Self self) {
        this.playerId = playerId;
        this.feeds = feeds;
        this.tables = tables;
        this.owners = owners;
        this.tick = tick;
        this.superseded = superseded;
        this.self = (self != null || playerId == null) ? self : locate(playerId);
    }

    private @Nullable Self locate(String playerId) {
        for (int index = 0; index < this.tables.length; index++) {
            Entity entity = visible(index, playerId);
            if (entity != null) {
                return new Self(entity, entity.x(), entity.y(), this.feeds[index]);
            }
        }
        return null;
    }

    WorldSnapshot seenBy(@Nullable String playerId) {
        return new WorldSnapshot(playerId, this.feeds, this.tables, this.owners, this.tick, this.superseded, null);
    }

    /** Returns the view that follows this one when the world is forgotten. */
    WorldSnapshot cleared() {
        return new WorldSnapshot(
                this.playerId, EMPTY.feeds, EMPTY.tables, EntityOwners.NONE, 0, this.superseded + heapSize(), null);
    }

    private long heapSize() {
        long size = 0;
        for (ZoneTable table : this.tables) {
            size += table.heapSize();
        }
        return size;
    }

    @Override
    public long bytesNotIn(Backlog.State later) {
        return Math.min(heapSize(), Math.max(0, ((WorldSnapshot) later).superseded - this.superseded));
    }

    /** Returns this view with the table that a zone now has, or without the zone if it has none. */
    WorldSnapshot with(ZoneFeed feed, EntityOwners owners, long tick, long superseded) {
        int index = indexOf(feed);
        ZoneFeed[] feeds = this.feeds;
        ZoneTable[] tables;
        if (feed.table == null) {
            feeds = (index < 0) ? feeds : without(feeds, index);
            tables = (index < 0) ? this.tables : without(this.tables, index);
        } else {
            if (index < 0) {
                index = feeds.length;
                feeds = Arrays.copyOf(feeds, index + 1);
                feeds[index] = feed;
            }
            tables = Arrays.copyOf(this.tables, feeds.length);
            tables[index] = feed.table;
        }
        boolean sameSelf = this.self != null && this.self.feed() != feed && owners == this.owners;
        return new WorldSnapshot(
                this.playerId,
                feeds,
                tables,
                owners,
                Math.max(this.tick, tick),
                this.superseded + superseded,
                sameSelf ? this.self : null);
    }

    private static <T> T[] without(T[] all, int index) {
        T[] rest = Arrays.copyOf(all, all.length - 1);
        System.arraycopy(all, index + 1, rest, index, rest.length - index);
        return rest;
    }

    private int indexOf(ZoneFeed feed) {
        for (int index = 0; index < this.feeds.length; index++) {
            if (this.feeds[index] == feed) {
                return index;
            }
        }
        return -1;
    }

    @Nullable
    Zone selfZone() {
        return (this.self != null) ? this.self.feed().zone : null;
    }

    boolean hasZones() {
        return this.feeds.length > 0;
    }

    /** Collects the ids of this view's entities that may look different in another, skipping the tables they share. */
    void collectDifferences(WorldSnapshot other, Set<String> ids) {
        for (int index = 0; index < this.tables.length; index++) {
            int there = other.indexOf(this.feeds[index]);
            ZoneTable mine = this.tables[index];
            ZoneTable theirs = (there < 0) ? ZoneTable.EMPTY : other.tables[there];
            boolean aligned = mine.index() == theirs.index();
            for (int position = 0; mine != theirs && position < mine.size(); position++) {
                Entity entity = mine.at(position);
                if (entity != (aligned ? theirs.at(position) : theirs.get(entity.id()))) {
                    ids.add(entity.id());
                }
            }
        }
        if (this.owners != other.owners) {
            ids.addAll(this.owners.ids());
        }
    }

    @Nullable
    GameEntity find(String id) {
        GameEntity entity = null;
        for (int index = 0; entity == null && index < this.tables.length; index++) {
            entity = visible(index, id);
        }
        return entity;
    }

    private @Nullable Entity visible(int index, String id) {
        Entity entity = this.tables[index].get(id);
        return (entity == null || this.owners.hides(this.feeds[index], id)) ? null : entity;
    }

    @Override
    public Optional<GameEntity> self() {
        return (this.self == null) ? Optional.empty() : Optional.of(this.self.entity());
    }

    @Override
    public Optional<GameEntity> get(String id) {
        return Optional.ofNullable(find(id));
    }

    @Override
    public Optional<GameEntity> nearest(Predicate<? super GameEntity> filter) {
        Self self = this.self;
        if (self == null) {
            return Optional.empty();
        }
        double x = self.x();
        double y = self.y();
        GameEntity nearest = null;
        double least = Double.POSITIVE_INFINITY;
        for (int index = 0; index < this.tables.length; index++) {
            double[] coordinates = this.tables[index].coordinates();
            for (int position = 0; 2 * position < coordinates.length; position++) {
                double distance = squaredDistance(coordinates, position, x, y);
                if (distance < least) {
                    Entity entity = this.tables[index].at(position);
                    if (entity != self.entity()
                            && !this.owners.hides(this.feeds[index], entity.id())
                            && filter.test(entity)) {
                        nearest = entity;
                        least = distance;
                    }
                }
            }
        }
        return Optional.ofNullable(nearest);
    }

    @Override
    public Collection<GameEntity> within(double radius) {
        Self self = this.self;
        return (self == null) ? List.of() : around(self.x(), self.y(), radius, self.entity());
    }

    @Override
    public Collection<GameEntity> within(double x, double y, double radius) {
        return around(x, y, radius, null);
    }

    private Collection<GameEntity> around(double x, double y, double radius, @Nullable GameEntity except) {
        List<GameEntity> found = new ArrayList<>();
        for (int index = 0; index < this.tables.length; index++) {
            double[] coordinates = this.tables[index].coordinates();
            for (int position = 0; 2 * position < coordinates.length; position++) {
                // By the root, so that the edge agrees with GameEntity.distanceTo.
                if (Math.sqrt(squaredDistance(coordinates, position, x, y)) <= radius) {
                    Entity entity = this.tables[index].at(position);
                    if (entity != except && !this.owners.hides(this.feeds[index], entity.id())) {
                        found.add(entity);
                    }
                }
            }
        }
        return Collections.unmodifiableList(found);
    }

    private static double squaredDistance(double[] coordinates, int position, double x, double y) {
        double dx = coordinates[2 * position] - x;
        double dy = coordinates[2 * position + 1] - y;
        return dx * dx + dy * dy;
    }

    @Override
    public Collection<GameEntity> entities() {
        int size = 0;
        for (ZoneTable table : this.tables) {
            size += table.size();
        }
        List<GameEntity> all = new ArrayList<>(size);
        for (int index = 0; index < this.tables.length; index++) {
            for (int position = 0; position < this.tables[index].size(); position++) {
                Entity entity = this.tables[index].at(position);
                if (!this.owners.hides(this.feeds[index], entity.id())) {
                    all.add(entity);
                }
            }
        }
        return Collections.unmodifiableList(all);
    }

    @Override
    public Set<Zone> zones() {
        Set<Zone> zones = new LinkedHashSet<>();
        for (ZoneFeed feed : this.feeds) {
            if (feed.zone != null) {
                zones.add(feed.zone);
            }
        }
        return Collections.unmodifiableSet(zones);
    }

    @Override
    public long tick() {
        return this.tick;
    }

    @Override
    public String toString() {
        return "WorldView[tick=" + this.tick + ", zones=" + zones().size() + ", entities="
                + entities().size() + "]";
    }

    /** The player's entity, which nearly every reader of a view starts from. */
    private record Self(Entity entity, double x, double y, ZoneFeed feed) {}
}
