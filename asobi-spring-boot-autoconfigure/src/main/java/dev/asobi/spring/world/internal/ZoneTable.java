package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.Entity;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entities of one zone. Immutable, and free of anything particular to a client or to an earlier table, so that any
 * number of bots can hold the same one. Tables are equal when they hold the same entities in the same binary slots.
 */
final class ZoneTable {

    static final ZoneTable EMPTY = new ZoneTable(new EntityIndex(new String[0], new int[0]), new Entity[0], 0);

    /** What each entity adds to the arrays of one version of a table: its reference and its coordinates. */
    static final int BYTES_PER_POSITION = 20;

    private final EntityIndex index;

    private final Entity[] entities;

    private final long heapSize;

    private volatile double @Nullable [] coordinates;

    ZoneTable(EntityIndex index, Entity[] entities, long heapSize) {
        this.index = index;
        this.entities = entities;
        this.heapSize = heapSize;
    }

    /** Returns about how much heap it takes, with its roster and entities. */
    long heapSize() {
        return this.heapSize;
    }

    EntityIndex index() {
        return this.index;
    }

    int size() {
        return this.entities.length;
    }

    Entity at(int position) {
        return this.entities[position];
    }

    @Nullable
    Entity get(String id) {
        int position = this.index.positionOf(id);
        return (position == EntityIndex.ABSENT) ? null : this.entities[position];
    }

    boolean has(String id) {
        return this.index.positionOf(id) != EntityIndex.ABSENT;
    }

    @Nullable
    Entity[] copyEntities(int length) {
        return Arrays.copyOf(this.entities, length);
    }

    /** Returns each entity's x then y, read once for all the bots that search this table. Do not change it. */
    double[] coordinates() {
        double[] coordinates = this.coordinates;
        if (coordinates == null) {
            coordinates = new double[2 * size()];
            for (int position = 0; position < size(); position++) {
                coordinates[2 * position] = this.entities[position].x();
                coordinates[2 * position + 1] = this.entities[position].y();
            }
            this.coordinates = coordinates;
        }
        return coordinates;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof ZoneTable table && size() == table.size() && isSubsetOf(table));
    }

    private boolean isSubsetOf(ZoneTable other) {
        for (int position = 0; position < size(); position++) {
            Entity entity = this.entities[position];
            int there = other.index.positionOf(entity.id());
            if (there == EntityIndex.ABSENT
                    || this.index.slotAt(position) != other.index.slotAt(there)
                    || !entity.isInterchangeableWith(other.entities[there])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (Entity entity : this.entities) {
            hash += entity.hashCode();
        }
        return hash;
    }
}
