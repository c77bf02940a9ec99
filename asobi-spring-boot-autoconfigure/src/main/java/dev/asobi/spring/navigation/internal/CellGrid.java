package dev.asobi.spring.navigation.internal;

import org.springframework.util.Assert;

/** A bounded grid, outside which all is wall. It is filled first, and not changed once it is shared. */
final class CellGrid extends Walls {

    static final int MAX_CELLS = 4096 * 4096;

    final int columns;

    final int rows;

    final int wordsPerRow;

    private final long[] words;

    CellGrid(double originX, double originY, double cellSize, int columns, int rows) {
        super(originX, originY, cellSize);
        Assert.isTrue(
                columns > 0 && rows > 0 && (long) columns * rows <= MAX_CELLS,
                () -> "A map must have from 1 to " + MAX_CELLS + " cells, but has " + columns + " by " + rows);
        this.columns = columns;
        this.rows = rows;
        this.wordsPerRow = (columns + 63) >> 6;
        this.words = new long[this.wordsPerRow * rows];
        for (int row = 0; row < rows && columns % 64 != 0; row++) {
            addWalls(this.wordsPerRow - 1, row, -1L << columns);
        }
    }

    @Override
    long word(int index, int row) {
        return (index >= 0 && index < this.wordsPerRow && row >= 0 && row < this.rows)
                ? this.words[row * this.wordsPerRow + index]
                : -1L;
    }

    @Override
    Rectangle clip(Rectangle cells) {
        return new Rectangle(
                Math.max(-1, cells.minX()),
                Math.max(-1, cells.minY()),
                Math.min(this.columns + 1, cells.maxX()),
                Math.min(this.rows + 1, cells.maxY()));
    }

    void addWall(int column, int row) {
        addWalls(column >> 6, row, 1L << column);
    }

    void addWalls(int index, int row, long word) {
        this.words[row * this.wordsPerRow + index] |= word;
    }

    /** Makes a wall of each cell that the area overlaps. */
    void addWalls(Rectangle area) {
        double endColumn = Math.min(this.columns, column(area.maxX()));
        double endRow = Math.min(this.rows, row(area.maxY()));
        for (int row = Math.max(0, floor(row(area.minY()))); row < endRow; row++) {
            for (int column = Math.max(0, floor(column(area.minX()))); column < endColumn; column++) {
                addWall(column, row);
            }
        }
    }

    /** Returns a grid in which a cell is free only if the square of this side that starts there is all free. */
    CellGrid eroded(int side) {
        if (side == 1) {
            return this;
        }
        int shift = side / 2;
        CellGrid half = eroded(side - shift);
        CellGrid eroded = new CellGrid(this.originX, this.originY, this.cellSize, this.columns, this.rows);
        for (int row = 0; row < this.rows; row++) {
            for (int index = 0; index < this.wordsPerRow; index++) {
                eroded.addWalls(
                        index, row, half.withShifted(index, row, shift) | half.withShifted(index, row + shift, shift));
            }
        }
        return eroded;
    }

    /** Returns a grid with columns and rows exchanged, in which a column can be scanned 64 cells at a time. */
    CellGrid transposed() {
        CellGrid transposed = new CellGrid(this.originY, this.originX, this.cellSize, this.rows, this.columns);
        for (int y = 0; y < this.rows; y++) {
            for (int x = next(true, y, 0, this.columns); x < this.columns; x = next(true, y, x + 1, this.columns)) {
                transposed.addWall(y, x);
            }
        }
        return transposed;
    }

    /** Returns a word in which a cell is a wall if it, or the cell {@code shift} columns further on, is one. */
    private long withShifted(int index, int row, int shift) {
        int first = index + (shift >> 6);
        long carried = (shift % 64 == 0) ? 0 : word(first + 1, row) << -shift;
        return word(index, row) | (word(first, row) >>> shift) | carried;
    }
}
