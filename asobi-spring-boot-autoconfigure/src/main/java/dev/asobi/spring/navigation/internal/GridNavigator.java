package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans on fixed walls. The search moves the least square of whole cells that holds the bot. A <em>node</em> is a cell
 * at which such a square can start, and stands for the square's centre. The path is then straightened against the
 * walls themselves, with the true radius.
 */
final class GridNavigator extends Navigator {

    private final int side;

    private final CellGrid nodes;

    private final CellGrid transposed;

    private final Regions regions;

    private final Lock largeSearch;

    GridNavigator(CellGrid walls, double radius, Lock largeSearch) {
        super(walls, radius);
        this.side = Math.max(1, (int) Math.ceil(2 * radius / walls.cellSize - Walls.ROUNDING));
        this.nodes = walls.eroded(this.side);
        this.transposed = this.nodes.transposed();
        this.regions = new Regions(this.nodes);
        this.largeSearch = largeSearch;
    }

    @Override
    public Plan plan(Point from, Point to) {
        if (isClear(from, to)) {
            return Plan.of(List.of(to));
        }
        if (!isWalkable(to)) {
            return Plan.failed(Plan.Failure.GOAL_BLOCKED);
        }
        Cell start = nodeFor(from);
        if (start == null) {
            return Plan.failed(Plan.Failure.START_BLOCKED);
        }
        Cell goal = nodeFor(to);
        if (goal == null || regionOf(goal) != regionOf(start)) {
            return Plan.failed(Plan.Failure.UNREACHABLE);
        }
        return search(from, start, goal, to);
    }

    @Override
    public Plan planNear(Point from, Point to) {
        Plan plan = plan(from, to);
        if (plan.isFound()) {
            return plan;
        }
        Cell start = nodeFor(from);
        if (start == null) {
            return Plan.failed(Plan.Failure.START_BLOCKED);
        }
        Cell goal = nearestInRegion(start, to);
        return search(from, start, goal, centre(goal));
    }

    /** Returns whether walls, and not the edge of the grid, are all that limits where a bot can go from here. */
    boolean isEnclosed(Point point) {
        Cell node = nodeFor(point);
        if (node == null) {
            return true;
        }
        int region = regionOf(node);
        int right = this.nodes.columns - this.side;
        int bottom = this.nodes.rows - this.side;
        return IntStream.rangeClosed(0, Math.max(right, bottom))
                .noneMatch((i) -> this.regions.at(i, 0) == region
                        || this.regions.at(i, bottom) == region
                        || this.regions.at(0, i) == region
                        || this.regions.at(right, i) == region);
    }

    private Plan search(Point from, Cell start, Cell goal, Point to) {
        List<Point> points = new ArrayList<>();
        for (Cell cell : new JumpPointSearch(this.nodes, this.transposed, this.largeSearch, goal).from(start)) {
            points.add(centre(cell));
        }
        points.add(to);
        List<Point> corners = new ArrayList<>();
        Point last = from;
        for (int i = 0; i < points.size() - 1; i++) {
            if (!isClear(last, points.get(i + 1)) && !points.get(i).equals(to)) {
                last = points.get(i);
                corners.add(last);
            }
        }
        corners.add(to);
        return Plan.of(corners);
    }

    /**
     * Finds the nearest node to which a bot can go straight. One that is too near a wall need only stay out of it, and
     * one that is inside a wall takes the nearest way out.
     */
    private @Nullable Cell nodeFor(Point point) {
        double column = this.walls.column(point.x()) - this.side / 2.0;
        double row = this.walls.row(point.y()) - this.side / 2.0;
        if (!(Math.abs(column) < Walls.MAX_COORDINATE && Math.abs(row) < Walls.MAX_COORDINATE)) {
            return null;
        }
        double clearance = isWalkable(point) ? this.radius : 0;
        boolean inWall = !hasLineOfSight(point, point);
        Cell nearest = null;
        double least = Double.MAX_VALUE;
        for (int ring = 0; ring <= this.side + 1 && (ring - 0.5) * cellSize() < least; ring++) {
            for (int dy = -ring; dy <= ring; dy++) {
                for (int dx = -ring; dx <= ring; dx += (Math.abs(dy) == ring) ? 1 : 2 * ring) {
                    Cell cell = new Cell(Walls.floor(column + 0.5) + dx, Walls.floor(row + 0.5) + dy);
                    double distance = point.distanceTo(centre(cell));
                    if (distance < least
                            && !this.nodes.isWall(cell.column(), cell.row())
                            && (inWall || this.walls.isClear(point, centre(cell), clearance))) {
                        nearest = cell;
                        least = distance;
                    }
                }
            }
        }
        return nearest;
    }

    private Cell nearestInRegion(Cell start, Point target) {
        int region = regionOf(start);
        int column = Walls.floor(this.walls.column(target.x()) - this.side / 2.0 + 0.5);
        int middle = Walls.floor(this.walls.row(target.y()) - this.side / 2.0 + 0.5);
        middle = Math.max(0, Math.min(middle, this.nodes.rows - 1));
        int end = this.nodes.columns;
        Cell nearest = start;
        double least = target.distanceTo(centre(start));
        // Rows are taken alternately on each side of the target, until they are too far to hold a nearer node
        for (int i = 0; i < 2 * this.nodes.rows && (i / 2.0 - 1) * cellSize() < least; i++) {
            int row = middle + ((i % 2 == 0) ? i / 2 : -(i + 1) / 2);
            int first = this.nodes.next(false, row, 0, end);
            while (first < end) {
                int stop = this.nodes.next(true, row, first, end);
                Cell cell = new Cell(Math.max(first, Math.min(column, stop - 1)), row);
                double distance = target.distanceTo(centre(cell));
                if (distance < least && regionOf(cell) == region) {
                    nearest = cell;
                    least = distance;
                }
                first = this.nodes.next(false, row, stop, end);
            }
        }
        return nearest;
    }

    private int regionOf(Cell node) {
        return this.regions.at(node.column(), node.row());
    }

    private Point centre(Cell node) {
        return this.walls.point(node.column() + this.side / 2.0, node.row() + this.side / 2.0);
    }
}
