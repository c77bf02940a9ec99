package dev.asobi.spring.navigation;

import dev.asobi.spring.navigation.internal.DefaultNavigationMap;
import dev.asobi.spring.protocol.WorldTerrain;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.core.io.Resource;

/**
 * Where bots can walk. One map serves any number of bots, from any thread. The library implements this interface.
 *
 * <p>A {@linkplain #terrain terrain} or {@linkplain #learned learned} map has other walls in each world or match. Its
 * {@link #isWalkable} and {@link #path} answer for the one that its bots are in, and throw
 * {@link IllegalStateException} while they are in several. Such a map looks for a path within an area of 2,048 by
 * 2,048 cells.
 */
public interface NavigationMap {

    /**
     * Creates a map of at most 16,777,216 square cells, which is 4,096 by 4,096. Cell (0, 0) starts at the origin, and
     * all outside the grid is wall.
     *
     * @param walkable asked once about each cell, before this method returns
     */
    static NavigationMap grid(int columns, int rows, double cellSize, CellPredicate walkable) {
        return DefaultNavigationMap.grid(columns, rows, cellSize, walkable);
    }

    /**
     * Reads an orthogonal Tiled map, in TMX or JSON, whose pixels are the game's units. Each tile and each rectangle of
     * the named layers is a wall, even if the layer is hidden. All outside the map is wall, and an infinite map ends
     * where the chunks of its layers do. Tile sets and images are not read.
     *
     * <p>The file can have 128 MB and the map 16,777,216 tiles. A wall that is not aligned with the tiles grows to
     * whole pixels. If the map has more pixels than 2,048 by 2,048, such a wall can grow further, by less than a tile.
     *
     * @param layers names of tile layers, object layers or groups, at any depth
     * @throws IllegalArgumentException if the map cannot be read or used, with what to change
     */
    static NavigationMap tiled(Resource resource, String... layers) {
        return DefaultNavigationMap.tiled(resource, List.of(layers));
    }

    /**
     * Creates a map of the server's {@code world.terrain}, which must be in {@linkplain WorldTerrain#tiles() the
     * server's own format}. A zone counts as walkable until its terrain arrives. Negative coordinates are wall, since
     * no zone lies there. The latest 16,384 zones of each world are kept.
     *
     * @param zoneSize the side of a zone, which 64 tiles span
     * @param walkable asked about each tile, including those with the id 0, where the game put none
     */
    static NavigationMap terrain(double zoneSize, Predicate<WorldTerrain.Tile> walkable) {
        return DefaultNavigationMap.terrain(zoneSize, walkable);
    }

    /**
     * Creates a map that starts empty, and on which a bot marks the cell that stopped it. A fleet shares its marks
     * within each world or match, and keeps the latest 65,536. A mark fades two minutes after a bot was last stopped by
     * it or by the wall of marks that it is part of.
     */
    static NavigationMap learned(double cellSize) {
        return DefaultNavigationMap.learned(cellSize);
    }

    /**
     * Returns a map whose paths stay this far from every wall. The default is 0, and the most is 512 cells. A bot fits
     * through any horizontal or vertical gap that is as wide as itself. A diagonal gap may need to admit a square of
     * whole cells round the bot.
     */
    NavigationMap withRadius(double radius);

    /** Returns whether a bot can stand here with its radius clear. */
    boolean isWalkable(double x, double y);

    /**
     * Finds a short path, whose legs take any angle, keep the radius clear and cut no corner. From a start that is too
     * near a wall, or just inside one, the first leg leads out.
     *
     * @return the corners after the start, ending at the goal, or nothing if the goal is not walkable or cannot be
     *     reached
     */
    Optional<List<Point>> path(double fromX, double fromY, double toX, double toY);

    /** Tells which cells of a {@linkplain #grid grid} are walkable. */
    @FunctionalInterface
    interface CellPredicate {

        /** Returns whether the cell is walkable. */
        boolean test(int column, int row);
    }
}
