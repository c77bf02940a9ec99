package dev.asobi.spring.navigation.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * One jump point search: A* in eight directions that cuts no corner and queues only the cells where a shortest path can
 * turn. Straight lines are scanned 64 cells at a time.
 *
 * <p>Its memory is taken in pages as it spreads, and is at most four bytes a cell besides the queue. Only one search of
 * a map at a time grows past half a megabyte, so memory does not grow with the bots, and a short search never waits.
 */
final class JumpPointSearch {

    // 41/29 is close to the root of 2, and the longest path's cost still fits in 29 bits
    private static final int STRAIGHT = 29;

    private static final int DIAGONAL = 41;

    private static final int[] DX = {1, 1, 0, -1, -1, -1, 0, 1};

    private static final int[] DY = {0, 1, 1, 1, 0, -1, -1, -1};

    private static final int NONE = -1;

    private static final int SMALL_SEARCH_PAGES = 512;

    private final CellGrid grid;

    private final CellGrid transposed;

    private final Lock largeSearch;

    private final int goalX;

    private final int goalY;

    /** Pages of 16 by 16 cells. An entry has the cost from the start above three bits of direction, or 0. */
    private final int[] @Nullable [] pages;

    private final int pagesPerRow;

    private int pagesUsed;

    /** A binary heap of estimated total costs, each above the number of its cell. */
    private long[] queue = new long[64];

    private int queued;

    JumpPointSearch(CellGrid grid, CellGrid transposed, Lock largeSearch, Cell goal) {
        this.grid = grid;
        this.transposed = transposed;
        this.largeSearch = largeSearch;
        this.goalX = goal.column();
        this.goalY = goal.row();
        this.pagesPerRow = (grid.columns + 15) >> 4;
        this.pages = new int[this.pagesPerRow * ((grid.rows + 15) >> 4)][];
    }

    /** Returns the jump points of a shortest path, with both ends. The start must be in the goal's region. */
    List<Cell> from(Cell start) {
        try {
            // Costs start at 1, which tells the start from a cell that has not been reached
            reach(start.column(), start.row(), 1, 0);
            while (this.queued > 0) {
                long head = poll();
                int x = (int) head % this.grid.columns;
                int y = (int) head / this.grid.columns;
                if (x == this.goalX && y == this.goalY) {
                    return trace();
                }
                int entry = entry(x, y);
                if ((entry >>> 3) + estimate(x, y) == (int) (head >>> 32)) {
                    expand(x, y, entry >>> 3, entry & 7);
                }
            }
            throw new IllegalStateException("No path joins two cells of one region");
        } finally {
            if (this.pagesUsed > SMALL_SEARCH_PAGES) {
                this.largeSearch.unlock();
            }
        }
    }

    private void expand(int x, int y, int cost, int direction) {
        int directions = (cost == 1) ? 0xFF : 1 << direction;
        for (int turn = -1; turn <= 1; turn += 2) {
            int side = (direction + 2 * turn) & 7;
            if (direction % 2 == 1) {
                directions |= 1 << ((direction + turn) & 7);
            } else if (this.grid.isWall(x - DX[direction] + DX[side], y - DY[direction] + DY[side])) {
                directions |= (1 << side) | (1 << ((direction + turn) & 7));
            }
        }
        for (; directions != 0; directions &= directions - 1) {
            int next = Integer.numberOfTrailingZeros(directions);
            int steps = jump(x, y, DX[next], DY[next]);
            if (steps != NONE) {
                reach(x + steps * DX[next], y + steps * DY[next], cost + steps * stepCost(next), next);
            }
        }
    }

    /** Returns the number of steps to the next jump point. */
    private int jump(int x, int y, int dx, int dy) {
        if (dy == 0) {
            return scanRow(x, y, dx);
        }
        if (dx == 0) {
            return scanColumn(x, y, dy);
        }
        int column = x;
        int row = y;
        while (!this.grid.isWall(column + dx, row)
                && !this.grid.isWall(column, row + dy)
                && !this.grid.isWall(column + dx, row + dy)) {
            column += dx;
            row += dy;
            if ((column == this.goalX && row == this.goalY)
                    || scanRow(column, row, dx) != NONE
                    || scanColumn(column, row, dy) != NONE) {
                return Math.abs(column - x);
            }
        }
        return NONE;
    }

    private int scanRow(int x, int y, int step) {
        return scan(this.grid, x, y, step, (y == this.goalY) ? this.goalX : x);
    }

    private int scanColumn(int x, int y, int step) {
        return scan(this.transposed, y, x, step, (x == this.goalX) ? this.goalY : y);
    }

    /** Counts the steps to the goal, or to a cell beside which a wall has just ended, unless a wall comes first. */
    private static int scan(CellGrid grid, int from, int row, int step, int goal) {
        long ahead = (step > 0) ? -2L << from : ~(-1L << from);
        long lastAbove = 0;
        long lastBelow = 0;
        for (int index = from >> 6; ; index += step) {
            long walls = grid.word(index, row);
            long above = grid.word(index, row - 1);
            long below = grid.word(index, row + 1);
            long stops = ahead & (walls | wallEnds(above, lastAbove, step) | wallEnds(below, lastBelow, step));
            if (stops != 0) {
                int bit = (step > 0) ? Long.numberOfTrailingZeros(stops) : 63 - Long.numberOfLeadingZeros(stops);
                int steps = (index * 64 + bit - from) * step;
                int toGoal = (goal - from) * step;
                if (toGoal > 0 && toGoal <= steps) {
                    return toGoal;
                }
                return ((walls >>> bit & 1) != 0) ? NONE : steps;
            }
            ahead = -1L;
            lastAbove = above;
            lastBelow = below;
        }
    }

    private static long wallEnds(long word, long previous, int step) {
        return ~word & ((step > 0) ? (word << 1) | (previous >>> 63) : (word >>> 1) | (previous << 63));
    }

    private void reach(int x, int y, int cost, int direction) {
        int index = (y >> 4) * this.pagesPerRow + (x >> 4);
        int[] page = this.pages[index];
        if (page == null) {
            if (this.pagesUsed++ == SMALL_SEARCH_PAGES) {
                this.largeSearch.lock();
            }
            page = new int[256];
            this.pages[index] = page;
        }
        int slot = (y & 15) * 16 + (x & 15);
        if (page[slot] == 0 || cost < page[slot] >>> 3) {
            page[slot] = (cost << 3) | direction;
            offer(((long) (cost + estimate(x, y)) << 32) | (y * this.grid.columns + x));
        }
    }

    private int entry(int x, int y) {
        int[] page = this.pages[(y >> 4) * this.pagesPerRow + (x >> 4)];
        return (page != null) ? page[(y & 15) * 16 + (x & 15)] : 0;
    }

    /** Goes back from the goal, along each direction of arrival as far as a cell whose cost fits. */
    private List<Cell> trace() {
        List<Cell> cells = new ArrayList<>();
        int x = this.goalX;
        int y = this.goalY;
        cells.add(new Cell(x, y));
        for (int entry = entry(x, y); entry >>> 3 > 1; entry = entry(x, y)) {
            int direction = entry & 7;
            int cost = entry >>> 3;
            do {
                x -= DX[direction];
                y -= DY[direction];
                cost -= stepCost(direction);
            } while (entry(x, y) >>> 3 != cost);
            cells.add(new Cell(x, y));
        }
        Collections.reverse(cells);
        return cells;
    }

    private int estimate(int x, int y) {
        int dx = Math.abs(x - this.goalX);
        int dy = Math.abs(y - this.goalY);
        return STRAIGHT * Math.max(dx, dy) + (DIAGONAL - STRAIGHT) * Math.min(dx, dy);
    }

    private static int stepCost(int direction) {
        return (direction % 2 == 0) ? STRAIGHT : DIAGONAL;
    }

    private void offer(long value) {
        if (this.queued == this.queue.length) {
            this.queue = Arrays.copyOf(this.queue, this.queued * 2);
        }
        int at = this.queued++;
        for (; at > 0 && this.queue[(at - 1) / 2] > value; at = (at - 1) / 2) {
            this.queue[at] = this.queue[(at - 1) / 2];
        }
        this.queue[at] = value;
    }

    private long poll() {
        long head = this.queue[0];
        long last = this.queue[--this.queued];
        int at = 0;
        for (int child = 1; child < this.queued; child = 2 * at + 1) {
            int least = (child + 1 < this.queued && this.queue[child + 1] < this.queue[child]) ? child + 1 : child;
            if (this.queue[least] >= last) {
                break;
            }
            this.queue[at] = this.queue[least];
            at = least;
        }
        this.queue[at] = last;
        return head;
    }
}
