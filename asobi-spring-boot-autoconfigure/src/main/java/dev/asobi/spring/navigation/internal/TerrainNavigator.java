package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.protocol.WorldTerrain;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The terrain of one world, with a chunk for each zone that has arrived. */
final class TerrainNavigator extends UnboundedNavigator {

    static final int MAX_ZONES = 16_384;

    private final Predicate<WorldTerrain.Tile> walkable;

    /** Oldest first. */
    private final Set<Cell> zones = new LinkedHashSet<>();

    TerrainNavigator(double zoneSize, Predicate<WorldTerrain.Tile> walkable, double radius) {
        super(new ChunkedWalls(zoneSize / ChunkedWalls.CHUNK, true), radius);
        this.walkable = walkable;
    }

    @Override
    public void addTerrain(WorldTerrain terrain) {
        long[] rows = new long[ChunkedWalls.CHUNK];
        for (WorldTerrain.Tile tile : terrain.tiles()) {
            if (!this.walkable.test(tile)) {
                rows[tile.row()] |= 1L << tile.column();
            }
        }
        store(new Cell(terrain.zone().x(), terrain.zone().y()), rows);
    }

    synchronized void store(Cell zone, long[] rows) {
        this.zones.remove(zone);
        this.zones.add(zone);
        this.chunks.setChunk(zone, rows);
        if (this.zones.size() > MAX_ZONES) {
            Cell oldest = this.zones.iterator().next();
            this.zones.remove(oldest);
            this.chunks.setChunk(oldest, new long[ChunkedWalls.CHUNK]);
        }
    }
}
