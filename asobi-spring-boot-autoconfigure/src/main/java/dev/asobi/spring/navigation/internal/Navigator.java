package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.WorldTerrain;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a walking bot asks of a map, in one world or match. {@link DefaultNavigationMap#enter} supplies it. Any thread
 * can call any method, and the work is done on that thread, so do not plan on a socket's thread.
 */
public abstract class Navigator {

    private static final int FLEE_DIRECTIONS = 16;

    final Walls walls;

    final double radius;

    Navigator(Walls walls, double radius) {
        this.walls = walls;
        this.radius = radius;
    }

    /** Returns how far paths stay from walls. */
    public double radius() {
        return this.radius;
    }

    /** Returns the side of a cell, which is the finest detail that the map has. */
    public double cellSize() {
        return this.walls.cellSize;
    }

    /**
     * Returns a number that changes whenever the walls do. Read it before planning. When it differs later, plan again,
     * or check the remaining legs with {@link #isClear}.
     */
    public long version() {
        return 0;
    }

    /** Returns whether a bot can stand here with its radius clear. */
    public boolean isWalkable(Point point) {
        return isClear(point, point);
    }

    /** Returns whether a bot can walk this straight line with its radius clear. */
    public boolean isClear(Point from, Point to) {
        return this.walls.isClear(from, to, this.radius);
    }

    /** Returns whether a line of no width misses every wall. Unlike {@link #isClear}, it can hold close to a wall. */
    public boolean hasLineOfSight(Point from, Point to) {
        return this.walls.isClear(from, to, 0);
    }

    /**
     * Plans a path. Every leg {@linkplain #isClear is clear}, except a first one that leads out from a start which is
     * not walkable. A goal that cannot be reached is known without a search.
     */
    public abstract Plan plan(Point from, Point to);

    /**
     * Plans a path to the goal or, failing that, to the reachable point nearest to it, give or take a cell. Use it for
     * a target that may stand against a wall. It never fails on account of a blocked or unreachable goal.
     */
    public abstract Plan planNear(Point from, Point to);

    /**
     * Plans a path to somewhere at least {@code distance} from a threat: straight away if that is clear, and otherwise
     * the shortest of 16 tries in all directions. A bot that is shut in gets the farthest point of those tries, so
     * compare {@link Plan#goal()} with the distance. A bot that is far enough already gets its own position.
     */
    public Plan planAway(Point from, Point threat, double distance) {
        if (from.distanceTo(threat) >= distance) {
            return Plan.of(List.of(from));
        }
        double away = Math.atan2(from.y() - threat.y(), from.x() - threat.x());
        Point straight = pointAt(threat, away, distance + Walls.TOUCH * cellSize());
        if (isClear(from, straight)) {
            return Plan.of(List.of(straight));
        }
        // Aims farther than needed, since a try that ends in a wall falls short
        double aim = distance * 1.1 + cellSize();
        List<Plan> tries = IntStream.range(0, FLEE_DIRECTIONS)
                .mapToObj((i) -> planNear(from, pointAt(threat, away + 2 * Math.PI * i / FLEE_DIRECTIONS, aim)))
                .toList();
        return tries.stream()
                .filter(Plan::isFound)
                .min(Comparator.<Plan>comparingDouble(
                                (plan) -> Math.max(0, distance - plan.goal().distanceTo(threat)))
                        .thenComparingDouble((plan) -> plan.lengthFrom(from)))
                .orElse(tries.get(0));
    }

    /**
     * Returns the walls in an area for drawing, cut to its cells and joined into rectangles. The edge of a bounded map
     * shows as a wall one cell thick. Of an unbounded map, at most the central 4,096 by 4,096 cells are looked at.
     *
     * @param limit the most rectangles to return, which are those with the least y
     */
    public List<Rectangle> wallsIn(Rectangle area, int limit) {
        return this.walls.rectanglesIn(area, limit);
    }

    /**
     * Takes in a zone's terrain, if this is a terrain map. The same terrain from a second bot changes nothing. This
     * runs the user's predicate, so do not call it on a socket's thread or under a client's monitor.
     *
     * @throws IllegalStateException if the terrain is not in the server's own format
     */
    public void addTerrain(WorldTerrain terrain) {}

    /**
     * Marks the cell in front of a bot that was stopped, if this is a learned map.
     *
     * @param toward the corner to which the bot was walking
     * @param nowNanos the time, from the one clock that all callers use
     * @return whether this map learns, so that planning again may help
     */
    public boolean markBlocked(Point position, Point toward, long nowNanos) {
        return false;
    }

    /** Removes the marks that have faded by now. Call it before planning: it is cheap when none has. */
    public void expireMarks(long nowNanos) {}

    /** Returns the point at a distance from another, in a direction given in radians. */
    public static Point pointAt(Point centre, double angle, double distance) {
        return new Point(centre.x() + Math.cos(angle) * distance, centre.y() + Math.sin(angle) * distance);
    }
}
