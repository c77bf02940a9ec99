package dev.asobi.spring.navigation.internal;

import java.util.stream.IntStream;

/** The connected regions of a grid's free cells. It labels runs of cells, which are far fewer than the cells. */
final class Regions {

    private final CellGrid grid;

    /** For each word of the grid, how many runs start before it. */
    private final int[] runsBefore;

    private final int[] labels;

    Regions(CellGrid grid) {
        this.grid = grid;
        this.runsBefore = new int[grid.wordsPerRow * grid.rows];
        int runs = 0;
        for (int i = 0; i < this.runsBefore.length; i++) {
            this.runsBefore[i] = runs;
            runs += Long.bitCount(runStarts(i % grid.wordsPerRow, i / grid.wordsPerRow));
        }
        this.labels = IntStream.range(0, runs).toArray();
        for (int row = 1; row < grid.rows; row++) {
            for (int index = 0; index < grid.wordsPerRow; index++) {
                long shared = ~(grid.word(index, row) | grid.word(index, row - 1));
                for (long starts = shared & ~(shared << 1); starts != 0; starts &= starts - 1) {
                    int column = index * 64 + Long.numberOfTrailingZeros(starts);
                    int upper = root(run(column, row - 1));
                    this.labels[root(run(column, row))] = upper;
                }
            }
        }
        for (int run = 0; run < runs; run++) {
            this.labels[run] = root(run);
        }
    }

    /** Returns the region of a cell, or -1 for a wall. */
    int at(int column, int row) {
        return this.grid.isWall(column, row) ? -1 : this.labels[run(column, row)];
    }

    private int run(int column, int row) {
        int index = column >> 6;
        return this.runsBefore[row * this.grid.wordsPerRow + index]
                + Long.bitCount(runStarts(index, row) << (63 - (column & 63)))
                - 1;
    }

    private long runStarts(int index, int row) {
        long walls = this.grid.word(index, row);
        return ~walls & ((walls << 1) | (this.grid.word(index - 1, row) >>> 63));
    }

    private int root(int run) {
        int root = run;
        while (this.labels[root] != root) {
            this.labels[root] = this.labels[this.labels[root]];
            root = this.labels[root];
        }
        return root;
    }
}
