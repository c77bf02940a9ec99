package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The cells that have stopped one fleet's bots in one world or match. */
final class LearnedNavigator extends UnboundedNavigator {

    static final int MAX_MARKS = 65_536;

    static final Duration LIFETIME = Duration.ofMinutes(2);

    private static final int MAX_RENEWED = 1024;

    /** When each mark was made or renewed, oldest first. */
    private final Map<Cell, Long> marks = new LinkedHashMap<>();

    LearnedNavigator(double cellSize, double radius) {
        super(new ChunkedWalls(cellSize, false), radius);
    }

    @Override
    public synchronized boolean markBlocked(Point position, Point toward, long nowNanos) {
        expireMarks(nowNanos);
        Cell cell = cellInFront(position, toward);
        this.chunks.setWall(cell, true);
        renewWall(cell, nowNanos);
        expireMarks(nowNanos);
        return true;
    }

    @Override
    public synchronized void expireMarks(long nowNanos) {
        Iterator<Map.Entry<Cell, Long>> oldestFirst = this.marks.entrySet().iterator();
        while (oldestFirst.hasNext()) {
            Map.Entry<Cell, Long> mark = oldestFirst.next();
            if (this.marks.size() <= MAX_MARKS && nowNanos - mark.getValue() < LIFETIME.toNanos()) {
                return;
            }
            this.chunks.setWall(mark.getKey(), false);
            oldestFirst.remove();
        }
    }

    /** Finds the cell just past the bot's radius. It is the bot's own only if the bot was not going to leave that. */
    private Cell cellInFront(Point position, Point toward) {
        Cell own = cellAt(position.x(), position.y());
        double length = position.distanceTo(toward);
        if (!(length > 0)) {
            return own;
        }
        double dx = (toward.x() - position.x()) / length;
        double dy = (toward.y() - position.y()) / length;
        Cell cell = own;
        // Eighths of a cell, of which 12 cross its diagonal
        for (int i = 0; i <= 12 && cell.equals(own); i++) {
            double ahead = this.radius * (1 - Walls.TOUCH) + Math.min((i + 1) * cellSize() / 8, length);
            cell = cellAt(position.x() + dx * ahead, position.y() + dy * ahead);
        }
        return cell;
    }

    /** Renews the adjoining marks too, or one end of a long dead end would fade before the other was found. */
    private void renewWall(Cell first, long nowNanos) {
        Set<Cell> seen = new HashSet<>(Set.of(first));
        Deque<Cell> pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            Cell cell = pending.remove();
            this.marks.remove(cell);
            this.marks.put(cell, nowNanos);
            // Marks that leave no room for the bot between them are one wall
            int reach = Math.min(8, 1 + (int) Math.ceil(2 * this.radius / cellSize()));
            for (int dy = -reach; dy <= reach && seen.size() < MAX_RENEWED; dy++) {
                for (int dx = -reach; dx <= reach; dx++) {
                    Cell next = new Cell(cell.column() + dx, cell.row() + dy);
                    if (this.marks.containsKey(next) && seen.add(next)) {
                        pending.add(next);
                    }
                }
            }
        }
    }

    private Cell cellAt(double x, double y) {
        return new Cell(Walls.floor(x / cellSize()), Walls.floor(y / cellSize()));
    }
}
