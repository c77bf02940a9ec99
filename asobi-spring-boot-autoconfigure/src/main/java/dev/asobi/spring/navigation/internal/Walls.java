package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Square cells with one bit each, set for a wall, and exact geometry on them. */
abstract class Walls {

    /** A line that comes within this part of a cell touches it, so that none slips between two diagonal walls. */
    static final double TOUCH = 1e-6;

    /** Allows for rounding, so that a bot fits a gap of exactly its width. */
    static final double ROUNDING = 1e-9;

    /** Cells farther from the origin count as wall, which keeps their numbers within an {@code int}. */
    static final int MAX_COORDINATE = 1 << 30;

    final double originX;

    final double originY;

    final double cellSize;

    Walls(double originX, double originY, double cellSize) {
        this.originX = originX;
        this.originY = originY;
        this.cellSize = cellSize;
    }

    /** Returns the 64 cells of a row from column {@code 64 * index}, with the first in the lowest bit. */
    abstract long word(int index, int row);

    /** Cuts an area, in cells, to the part that is worth drawing. */
    abstract Rectangle clip(Rectangle cells);

    final double column(double x) {
        return (x - this.originX) / this.cellSize;
    }

    final double row(double y) {
        return (y - this.originY) / this.cellSize;
    }

    final Point point(double column, double row) {
        return new Point(this.originX + column * this.cellSize, this.originY + row * this.cellSize);
    }

    final boolean isWall(int column, int row) {
        return (word(column >> 6, row) >>> column & 1) != 0;
    }

    /** Returns the first column from {@code from} that is a wall, or is not, or else {@code end}. */
    final int next(boolean wall, int row, int from, int end) {
        for (int column = from; column < end; column = (column | 63) + 1) {
            long word = word(column >> 6, row);
            long matches = (wall ? word : ~word) >>> column;
            if (matches != 0) {
                return Math.min(end, column + Long.numberOfTrailingZeros(matches));
            }
        }
        return end;
    }

    /** Returns whether no wall is nearer to the line than the radius. */
    boolean isClear(Point from, Point to, double radius) {
        double ax = column(from.x());
        double ay = row(from.y());
        double bx = column(to.x());
        double by = row(to.y());
        if (!(Math.max(Math.max(Math.abs(ax), Math.abs(ay)), Math.max(Math.abs(bx), Math.abs(by))) < MAX_COORDINATE)) {
            return false;
        }
        double reach = radius / this.cellSize;
        return (reach > TOUCH)
                ? isClear(ax, ay, bx, by, reach - ROUNDING)
                : isClear(inCell(ax), inCell(ay), inCell(bx), inCell(by), TOUCH);
    }

    private boolean isClear(double ax, double ay, double bx, double by, double reach) {
        if (ay > by) {
            return isClear(bx, by, ax, ay, reach);
        }
        boolean level = by - ay < ROUNDING;
        double slope = level ? 0 : (bx - ax) / (by - ay);
        int lastRow = floor(by + reach);
        for (int row = floor(ay - reach); row <= lastRow; row++) {
            double top = row - reach - ay;
            double bottom = row + 1 + reach;
            double x1 = (top > 0) ? ax + slope * top : ax;
            double x2 = (level || bottom >= by) ? bx : ax + slope * (bottom - ay);
            int end = floor(((x1 < x2) ? x2 : x1) + reach) + 1;
            int wall = next(true, row, floor(((x1 < x2) ? x1 : x2) - reach), end);
            while (wall < end) {
                if (squaredDistanceToCell(ax - wall, ay - row, bx - wall, by - row) < reach * reach) {
                    return false;
                }
                wall = next(true, row, wall + 1, end);
            }
        }
        return true;
    }

    /** Joins the walls of each row into runs, and equal runs of adjacent rows into rectangles. */
    final List<Rectangle> rectanglesIn(Rectangle area, int limit) {
        Rectangle cells =
                clip(new Rectangle(column(area.minX()), row(area.minY()), column(area.maxX()), row(area.maxY())));
        int end = (int) Math.ceil(cells.maxX());
        List<Rectangle> rectangles = new ArrayList<>();
        Map<List<Integer>, Integer> above = Map.of();
        for (int row = floor(cells.minY()); row < cells.maxY(); row++) {
            Map<List<Integer>, Integer> runs = new HashMap<>();
            int start = next(true, row, floor(cells.minX()), end);
            while (start < end) {
                int stop = next(false, row, start, end);
                Point min = point(start, row);
                Point max = point(stop, row + 1);
                Rectangle run = new Rectangle(min.x(), min.y(), max.x(), max.y());
                Integer index = above.get(List.of(start, stop));
                if (index != null) {
                    rectangles.set(index, rectangles.get(index).union(run));
                    runs.put(List.of(start, stop), index);
                } else if (rectangles.size() < limit) {
                    runs.put(List.of(start, stop), rectangles.size());
                    rectangles.add(run);
                }
                start = next(true, row, stop, end);
            }
            above = runs;
        }
        return rectangles;
    }

    static int floor(double value) {
        return (int) Math.floor(value);
    }

    /** Moves a coordinate off the edge of its cell, so that a bot with no radius can stand against a wall. */
    private static double inCell(double value) {
        double cell = Math.floor(value);
        return Math.max(cell + 2 * TOUCH, Math.min(value, cell + 1 - 2 * TOUCH));
    }

    /** Measures from a line to the cell between (0, 0) and (1, 1). */
    private static double squaredDistanceToCell(double ax, double ay, double bx, double by) {
        double dx = bx - ax;
        double dy = by - ay;
        if (Math.abs(ax + bx - 1) <= 1 + Math.abs(dx)
                && Math.abs(ay + by - 1) <= 1 + Math.abs(dy)
                && Math.abs(dx * (ay + by - 1) - dy * (ax + bx - 1)) <= Math.abs(dx) + Math.abs(dy)) {
            return 0; // No axis separates them
        }
        double least = Math.min(squaredDistanceToCell(ax, ay), squaredDistanceToCell(bx, by));
        double length = dx * dx + dy * dy;
        for (int corner = 0; corner < 4; corner++) {
            double x = (corner & 1) - ax;
            double y = (corner >> 1) - ay;
            double along = x * dx + y * dy;
            if (along > 0 && along < length) {
                double across = x * dy - y * dx;
                least = Math.min(least, across * across / length);
            }
        }
        return least;
    }

    private static double squaredDistanceToCell(double x, double y) {
        double dx = Math.max(0, Math.max(-x, x - 1));
        double dy = Math.max(0, Math.max(-y, y - 1));
        return dx * dx + dy * dy;
    }
}
