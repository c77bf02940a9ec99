package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Walls without bounds, in chunks of 64 by 64 cells. One thread at a time changes them, while any may read. */
final class ChunkedWalls extends Walls {

    static final int CHUNK = 64;

    private static final int MAX_DRAWN = 4096;

    private static final int MAX_LINE = 65_536;

    private static final long[] OPEN = new long[CHUNK];

    private static final long[] SOLID = Arrays.stream(OPEN).map((word) -> ~word).toArray();

    private final Map<Cell, long[]> chunks = new ConcurrentHashMap<>();

    private final boolean negativeIsWall;

    private final AtomicLong version = new AtomicLong();

    ChunkedWalls(double cellSize, boolean negativeIsWall) {
        super(0, 0, cellSize);
        this.negativeIsWall = negativeIsWall;
    }

    long version() {
        return this.version.get();
    }

    @Override
    long word(int index, int row) {
        return chunk(new Cell(index, row >> 6))[row & 63];
    }

    /** A line of more than 65,536 cells is never clear, which bounds the work. */
    @Override
    boolean isClear(Point from, Point to, double radius) {
        return from.distanceTo(to) <= MAX_LINE * this.cellSize && super.isClear(from, to, radius);
    }

    @Override
    Rectangle clip(Rectangle cells) {
        double x = Math.max(-MAX_COORDINATE, Math.min((cells.minX() + cells.maxX()) / 2, MAX_COORDINATE));
        double y = Math.max(-MAX_COORDINATE, Math.min((cells.minY() + cells.maxY()) / 2, MAX_COORDINATE));
        double least = this.negativeIsWall ? -1 : Double.NEGATIVE_INFINITY;
        return new Rectangle(
                Math.max(least, Math.max(cells.minX(), x - MAX_DRAWN / 2.0)),
                Math.max(least, Math.max(cells.minY(), y - MAX_DRAWN / 2.0)),
                Math.min(cells.maxX(), x + MAX_DRAWN / 2.0),
                Math.min(cells.maxY(), y + MAX_DRAWN / 2.0));
    }

    /** Replaces a chunk with one word for each row. The array must not change afterwards. */
    void setChunk(Cell chunk, long[] rows) {
        if (!Arrays.equals(rows, chunk(chunk))) {
            this.chunks.compute(chunk, (key, old) -> Arrays.equals(rows, OPEN) ? null : rows);
            this.version.incrementAndGet();
        }
    }

    void setWall(Cell cell, boolean wall) {
        Cell chunk = new Cell(cell.column() >> 6, cell.row() >> 6);
        long[] rows = chunk(chunk).clone();
        long bit = 1L << cell.column();
        rows[cell.row() & 63] = (rows[cell.row() & 63] & ~bit) | (wall ? bit : 0);
        setChunk(chunk, rows);
    }

    /** Copies a rectangle of chunks. */
    CellGrid copy(int left, int top, int width, int height) {
        Point origin = point((double) left * CHUNK, (double) top * CHUNK);
        CellGrid grid = new CellGrid(origin.x(), origin.y(), this.cellSize, width * CHUNK, height * CHUNK);
        for (int i = 0; i < width * height; i++) {
            long[] rows = chunk(new Cell(left + i % width, top + i / width));
            for (int row = 0; row < CHUNK; row++) {
                grid.addWalls(i % width, i / width * CHUNK + row, rows[row]);
            }
        }
        return grid;
    }

    private long[] chunk(Cell chunk) {
        boolean negative = chunk.column() < 0 || chunk.row() < 0;
        return (negative && this.negativeIsWall) ? SOLID : this.chunks.getOrDefault(chunk, OPEN);
    }
}
