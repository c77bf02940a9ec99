package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.WorldTerrain;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.springframework.core.io.Resource;
import org.springframework.util.Assert;

/** A map, which hands each bot the {@link Navigator} of its fleet and place. */
public final class DefaultNavigationMap implements NavigationMap {

    private static final int MAX_RADIUS_IN_CELLS = 512;

    private final Function<Double, Navigator> factory;

    private final double radius;

    /** Serves every place if the walls are fixed, and otherwise stands for a place of which nothing is known. */
    private final Navigator initial;

    private final Map<Key, Shared> places = new LinkedHashMap<>();

    private DefaultNavigationMap(Function<Double, Navigator> factory, double radius) {
        this.factory = factory;
        this.radius = radius;
        this.initial = factory.apply(radius);
    }

    public static NavigationMap grid(int columns, int rows, double cellSize, CellPredicate walkable) {
        checkSize("cellSize", cellSize);
        CellGrid walls = new CellGrid(0, 0, cellSize, columns, rows);
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                if (!walkable.test(column, row)) {
                    walls.addWall(column, row);
                }
            }
        }
        return fixed(walls);
    }

    public static NavigationMap tiled(Resource resource, List<String> layers) {
        return fixed(TiledReader.read(resource, layers));
    }

    public static NavigationMap terrain(double zoneSize, Predicate<WorldTerrain.Tile> walkable) {
        checkSize("zoneSize", zoneSize);
        return new DefaultNavigationMap((radius) -> new TerrainNavigator(zoneSize, walkable, radius), 0);
    }

    public static NavigationMap learned(double cellSize) {
        checkSize("cellSize", cellSize);
        return new DefaultNavigationMap((radius) -> new LearnedNavigator(cellSize, radius), 0);
    }

    /** Returns the implementation of a map that the user gave. */
    public static DefaultNavigationMap of(NavigationMap map) {
        Assert.isInstanceOf(
                DefaultNavigationMap.class, map, "A NavigationMap must come from grid, tiled, terrain or learned");
        return (DefaultNavigationMap) map;
    }

    private static NavigationMap fixed(CellGrid walls) {
        return new DefaultNavigationMap((radius) -> new GridNavigator(walls, radius, new ReentrantLock()), 0);
    }

    private static void checkSize(String name, double size) {
        Assert.isTrue(size > 0 && Double.isFinite(size), () -> "'" + name + "' must be positive, but is " + size);
    }

    @Override
    public NavigationMap withRadius(double radius) {
        double most = MAX_RADIUS_IN_CELLS * this.initial.cellSize();
        Assert.isTrue(radius >= 0 && radius <= most, () -> "'radius' must be from 0 to " + most + ", but is " + radius);
        return new DefaultNavigationMap(this.factory, radius);
    }

    @Override
    public boolean isWalkable(double x, double y) {
        return onlyPlace().isWalkable(new Point(x, y));
    }

    @Override
    public Optional<List<Point>> path(double fromX, double fromY, double toX, double toY) {
        Plan plan = onlyPlace().plan(new Point(fromX, fromY), new Point(toX, toY));
        return plan.isFound() ? Optional.of(plan.corners()) : Optional.empty();
    }

    /**
     * Returns the navigator for a bot that has entered a place. Pair each call with one of {@link #leave}.
     *
     * @param fleet tells the bot's fleet from every other that uses this map
     * @param placeId the id of the world or match
     * @param clock the nanoseconds by which the place's marks fade
     */
    public synchronized Navigator enter(String fleet, String placeId, LongSupplier clock) {
        if (this.initial instanceof GridNavigator) {
            return this.initial;
        }
        Shared shared = this.places.computeIfAbsent(
                new Key(fleet, placeId), (key) -> new Shared(this.factory.apply(this.radius), clock));
        shared.bots++;
        return shared.navigator;
    }

    /** Notes that a bot has left. A place's terrain and marks are dropped with the fleet's last bot there. */
    public synchronized void leave(String fleet, String placeId) {
        this.places.computeIfPresent(new Key(fleet, placeId), (key, shared) -> (--shared.bots > 0) ? shared : null);
    }

    /** Returns whether the walls come from {@code world.terrain}. */
    public boolean readsTerrain() {
        return this.initial instanceof TerrainNavigator;
    }

    private synchronized Navigator onlyPlace() {
        if (this.places.isEmpty()) {
            return this.initial;
        }
        Assert.state(
                this.places.keySet().stream().map(Key::placeId).distinct().count() == 1,
                "This map's bots are in several worlds or matches, each with walls of its own");
        Shared shared = this.places.values().iterator().next();
        shared.navigator.expireMarks(shared.clock.getAsLong());
        return shared.navigator;
    }

    private record Key(String fleet, String placeId) {}

    private static final class Shared {

        private final Navigator navigator;

        private final LongSupplier clock;

        private int bots;

        Shared(Navigator navigator, LongSupplier clock) {
            this.clock = clock;
            this.navigator = navigator;
        }
    }
}
