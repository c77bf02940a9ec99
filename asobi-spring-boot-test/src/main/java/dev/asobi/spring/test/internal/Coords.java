package dev.asobi.spring.test.internal;

import java.util.List;
import java.util.stream.IntStream;

/** A zone's place in the meadow, which is 5 by 5 zones of 200 units. */
record Coords(int x, int y) {

    static final int GRID_SIZE = 5;

    private static final int ZONE_SIZE = 200;

    /** How far past its border a zone keeps an entity. */
    private static final double MARGIN = 0.15 * ZONE_SIZE;

    static Coords at(double x, double y) {
        return new Coords(index(x), index(y));
    }

    static List<Coords> grid() {
        return IntStream.range(0, GRID_SIZE * GRID_SIZE)
                .mapToObj(i -> new Coords(i / GRID_SIZE, i % GRID_SIZE))
                .toList();
    }

    /** This zone and its neighbours. */
    List<Coords> ring() {
        return grid().stream()
                .filter(other -> Math.abs(other.x - this.x) <= 1 && Math.abs(other.y - this.y) <= 1)
                .toList();
    }

    boolean keeps(double x, double y) {
        return at(x, y).equals(this) || (withinMargin(x, this.x) && withinMargin(y, this.y));
    }

    double clampX(double x) {
        return clamp(x, this.x);
    }

    double clampY(double y) {
        return clamp(y, this.y);
    }

    private static int index(double position) {
        return (int) Math.max(0, Math.min(GRID_SIZE - 1, Math.floor(position / ZONE_SIZE)));
    }

    private static boolean withinMargin(double position, int index) {
        return position >= index * ZONE_SIZE - MARGIN && position < (index + 1) * ZONE_SIZE + MARGIN;
    }

    private static double clamp(double position, int index) {
        return Math.max(index * ZONE_SIZE, Math.min((index + 1) * ZONE_SIZE - 1e-6, position));
    }
}
