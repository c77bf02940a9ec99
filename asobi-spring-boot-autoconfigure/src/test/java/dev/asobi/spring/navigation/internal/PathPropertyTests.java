package dev.asobi.spring.navigation.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import java.awt.geom.Line2D;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares paths on seeded random grids with a plain Dijkstra, and with a clearance check that tries every wall. */
class PathPropertyTests {

    private static final double CELL = 8;

    @ParameterizedTest
    @CsvSource({"0, 1", "2.5, 1", "4, 1", "5, 2", "8, 2", "11, 3", "19, 5"})
    @Tag("slow")
    void aPathExistsWhenDijkstraFindsOneAndIsClearAndNoLonger(double radius, int side) {
        int found = 0;
        int refused = 0;
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            Town town = Town.random(random, side);
            NavigationMap map = town.map(radius);
            List<Cell> nodes =
                    town.cells().filter((cell) -> town.fits(cell, side)).toList();
            Cell start = nodes.get(random.nextInt(nodes.size()));
            Map<Cell, Double> shortest = town.dijkstra(start, side);
            Point from = centre(start, side);
            for (int i = 0; i < 15; i++) {
                Cell goal = nodes.get(random.nextInt(nodes.size()));
                Point to = centre(goal, side);
                Optional<List<Point>> path = map.path(from.x(), from.y(), to.x(), to.y());
                if (shortest.containsKey(goal)) {
                    assertThat(path).as("seed %d, %s to %s", seed, from, to).isPresent();
                    assertThat(Plan.of(path.get()).lengthFrom(from)).isLessThan(shortest.get(goal) * CELL + 1e-6);
                    found++;
                }
                path.ifPresent((corners) -> town.checkClear(from, corners, to, radius));
                refused += path.isEmpty() ? 1 : 0;
            }
        }
        assertThat(found).isGreaterThan(100);
        assertThat(refused).isGreaterThan(10);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 3, 6.5, 13})
    void linesAndPathsBetweenAnyPointsAgreeWithTheExactClearance(double radius) {
        int found = 0;
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            Town town = Town.random(random, 4);
            Navigator navigator = DefaultNavigationMap.of(town.map(radius)).enter("fleet", "world", () -> 0);
            for (int i = 0; i < 40; i++) {
                Point from = town.anywhere(random);
                Point to = town.anywhere(random);
                assertThat(navigator.isClear(from, to)).isEqualTo(town.clearance(from, to) > radius);
                if (navigator.isWalkable(from) && navigator.planNear(from, to).isFound()) {
                    Plan plan = navigator.planNear(from, to);
                    town.checkClear(from, plan.corners(), plan.goal(), radius);
                    found++;
                }
            }
        }
        assertThat(found).isGreaterThan(100);
    }

    @Test
    void largeSearchesFromManyThreadsGiveTheSamePath() {
        NavigationMap map = NavigationMap.grid(
                512, 512, 1, (column, row) -> (column % 4 != 2 || row % 4 != 2) && (column != 500 || row == 511));
        List<Point> alone = map.path(0.5, 0.5, 510.5, 0.5).orElseThrow();
        assertThat(IntStream.range(0, 8).parallel().mapToObj((i) -> map.path(0.5, 0.5, 510.5, 0.5)))
                .containsOnly(Optional.of(alone));
    }

    private static Point centre(Cell node, int side) {
        return new Point((node.column() + side / 2.0) * CELL, (node.row() + side / 2.0) * CELL);
    }

    private record Town(int columns, int rows, Set<Cell> walls) {

        /** One side is longer than 64 cells, so that scans cross from word to word. */
        static Town random(Random random, int side) {
            int length = 64 + random.nextInt(3) * 35;
            boolean wide = random.nextBoolean();
            Town town = new Town(wide ? length : 20, wide ? 20 : length, new HashSet<>());
            double density = random.nextDouble() * 0.45 / (side * side);
            town.cells().filter((cell) -> random.nextDouble() < density).forEach(town.walls::add);
            for (int i = 0; i < 4; i++) {
                int column = random.nextInt(town.columns);
                int row = random.nextInt(town.rows);
                int down = random.nextInt(2);
                for (int step = random.nextInt(18); step >= 0; step--) {
                    town.walls.add(new Cell(column + step * (1 - down), row + step * down));
                }
            }
            return town;
        }

        NavigationMap map(double radius) {
            return NavigationMap.grid(this.columns, this.rows, CELL, (x, y) -> fits(new Cell(x, y), 1))
                    .withRadius(radius);
        }

        Stream<Cell> cells() {
            return IntStream.range(0, this.columns * this.rows)
                    .mapToObj((i) -> new Cell(i % this.columns, i / this.columns));
        }

        Point anywhere(Random random) {
            return new Point(random.nextDouble() * this.columns * CELL, random.nextDouble() * this.rows * CELL);
        }

        boolean fits(Cell node, int side) {
            for (int i = 0; i < side * side; i++) {
                int x = node.column() + i % side;
                int y = node.row() + i / side;
                if (x < 0 || y < 0 || x >= this.columns || y >= this.rows || this.walls.contains(new Cell(x, y))) {
                    return false;
                }
            }
            return true;
        }

        Map<Cell, Double> dijkstra(Cell start, int side) {
            Set<Cell> nodes = cells().filter((cell) -> fits(cell, side)).collect(Collectors.toSet());
            Map<Cell, Double> settled = new HashMap<>();
            PriorityQueue<Map.Entry<Cell, Double>> queue = new PriorityQueue<>(Map.Entry.comparingByValue());
            queue.add(Map.entry(start, 0.0));
            while (!queue.isEmpty()) {
                Map.Entry<Cell, Double> head = queue.remove();
                Cell at = head.getKey();
                boolean first = settled.putIfAbsent(at, head.getValue()) == null;
                for (int i = 0; first && i < 9; i++) {
                    Cell next = new Cell(at.column() + i % 3 - 1, at.row() + i / 3 - 1);
                    if (nodes.contains(next)
                            && nodes.contains(new Cell(at.column(), next.row()))
                            && nodes.contains(new Cell(next.column(), at.row()))) {
                        queue.add(Map.entry(next, head.getValue() + Math.hypot(i % 3 - 1, i / 3 - 1)));
                    }
                }
            }
            return settled;
        }

        void checkClear(Point from, List<Point> corners, Point to, double radius) {
            Point last = from;
            for (Point corner : corners) {
                assertThat(clearance(last, corner))
                        .as("%s to %s", last, corner)
                        .isPositive()
                        .isGreaterThan(radius - 1e-6);
                last = corner;
            }
            assertThat(last).isEqualTo(to);
        }

        double clearance(Point from, Point to) {
            double least = clearance(from, to, 0, 0, this.columns * CELL, this.rows * CELL);
            for (Cell wall : this.walls) {
                double x = wall.column() * CELL;
                double y = wall.row() * CELL;
                boolean inside = from.x() > x && from.x() < x + CELL && from.y() > y && from.y() < y + CELL;
                least = Math.min(least, inside ? 0 : clearance(from, to, x, y, x + CELL, y + CELL));
            }
            return least;
        }

        private static double clearance(Point from, Point to, double left, double top, double right, double bottom) {
            Line2D line = new Line2D.Double(from.x(), from.y(), to.x(), to.y());
            double[] x = {left, right, right, left, left};
            double[] y = {top, top, bottom, bottom, top};
            double least = Double.MAX_VALUE;
            for (int i = 0; i < 4; i++) {
                Line2D edge = new Line2D.Double(x[i], y[i], x[i + 1], y[i + 1]);
                double ends = Math.min(edge.ptSegDist(from.x(), from.y()), edge.ptSegDist(to.x(), to.y()));
                boolean crosses = !from.equals(to) && edge.intersectsLine(line);
                least = Math.min(least, crosses ? 0 : Math.min(ends, line.ptSegDist(x[i], y[i])));
            }
            return least;
        }
    }
}
