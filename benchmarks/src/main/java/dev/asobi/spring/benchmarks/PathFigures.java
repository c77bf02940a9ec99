package dev.asobi.spring.benchmarks;

import com.badlogic.gdx.ai.pfa.Connection;
import com.badlogic.gdx.ai.pfa.DefaultGraphPath;
import com.badlogic.gdx.ai.pfa.indexed.IndexedAStarPathFinder;
import com.badlogic.gdx.ai.pfa.indexed.IndexedGraph;
import com.badlogic.gdx.utils.Array;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import java.awt.geom.Line2D;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.springframework.util.Assert;

/**
 * The scenario {@code paths}. Its argument is a folder of {@code .map} and {@code .map.scen} files from Nathan
 * Sturtevant's Moving AI grid benchmarks, some of which are in the repository {@code nathansttt/hog2}.
 *
 * <p>The run fails unless every path, from the centre of a cell to that of another, touches no wall and is no longer
 * than the published optimum for eight directions. gdx-ai's A* must find a path too, and its lengths are printed, since
 * they can exceed the optimum. It has its connections ready-made and the octile heuristic, and does not straighten its paths. The two
 * then take turns over all of a map's scenarios on one thread, and the figure is the median of the later half of the
 * rounds.
 *
 * <p>Heap is the most that full collections leave while 16 threads search a map of 2,048 by 2,048 cells, less what they
 * left before the map was made. A quarter of its cells are walls at random, and a long wall forces each search to cover
 * most of it.
 */
public final class PathFigures {

    private static final long NANOS_FOR_A_MAP = 4_000_000_000L;

    private static final double DIAGONAL = Math.sqrt(2);

    private PathFigures() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Assert.isTrue(arguments.length == 1, "Give the folder of Moving AI maps");
        List<Path> maps;
        try (Stream<Path> files = Files.list(Path.of(arguments[0]))) {
            maps = files.filter((file) -> file.toString().endsWith(".map"))
                    .sorted()
                    .toList();
        }
        Assert.notEmpty(maps, arguments[0] + " has no .map file");
        for (Path map : maps) {
            compare(map);
        }
        heap();
    }

    private static void compare(Path file) throws IOException {
        Graph graph = new Graph(Files.readAllLines(file).stream()
                .skip(4)
                .filter((row) -> !row.isBlank())
                .toList());
        List<Scenario> scenarios = Files.readAllLines(Path.of(file + ".scen")).stream()
                .skip(1)
                .filter((line) -> !line.isBlank())
                .map(Scenario::parse)
                .toList();
        NavigationMap map = NavigationMap.grid(graph.columns, graph.rows.size(), 1, graph::isFree);
        double optimum = scenarios.stream().mapToDouble(Scenario::optimum).sum();
        double length = 0;
        double gdxLength = 0;
        for (Scenario scenario : scenarios) {
            length += checkedLength(scenario, scenario.path(map), graph);
            double cost = 0;
            for (Connection<Node> step : graph.search(scenario)) {
                cost += step.getCost();
            }
            Assert.state(cost > scenario.optimum() - 0.01, "gdx-ai found no true path in " + scenario);
            gdxLength += cost;
        }
        List<Double> starter = new ArrayList<>();
        List<Double> gdx = new ArrayList<>();
        for (long end = System.nanoTime() + NANOS_FOR_A_MAP; System.nanoTime() < end || gdx.size() < 4; ) {
            starter.add(micros(scenarios, (scenario) -> scenario.path(map).size()));
            gdx.add(micros(scenarios, (scenario) -> graph.search(scenario).getCount()));
        }
        System.out.printf(
                "%s: %d free paths, %.3f of the optimum (gdx-ai %.4f); "
                        + "microseconds a path: starter %.1f, gdx-ai %.1f; ratio %.1f%n",
                file.getFileName(),
                scenarios.size(),
                length / optimum,
                gdxLength / optimum,
                warmMedian(starter),
                warmMedian(gdx),
                warmMedian(gdx) / warmMedian(starter));
    }

    private static double checkedLength(Scenario scenario, List<Point> path, Graph graph) {
        Point last = new Point(scenario.x() + 0.5, scenario.y() + 0.5);
        double length = 0;
        for (Point corner : path) {
            Line2D leg = new Line2D.Double(last.x(), last.y(), corner.x(), corner.y());
            for (int y = leg.getBounds().y; y <= Math.max(last.y(), corner.y()); y++) {
                for (int x = leg.getBounds().x; x <= Math.max(last.x(), corner.x()); x++) {
                    if (!graph.isFree(x, y) && leg.intersects(x - 1e-9, y - 1e-9, 1 + 2e-9, 1 + 2e-9)) {
                        throw new IllegalStateException("A wall touches the path of " + scenario);
                    }
                }
            }
            length += last.distanceTo(corner);
            last = corner;
        }
        Assert.state(last.equals(new Point(scenario.toX() + 0.5, scenario.toY() + 0.5)), "Wrong end in " + scenario);
        // The optimum is published to six digits
        Assert.state(length <= scenario.optimum() * (1 + 1e-5), "The path is " + length + " long in " + scenario);
        return length;
    }

    private static double micros(List<Scenario> scenarios, ToIntFunction<Scenario> search) {
        long start = System.nanoTime();
        Assert.state(scenarios.stream().mapToInt(search).sum() > 0, "No path was found");
        return (System.nanoTime() - start) / 1e3 / scenarios.size();
    }

    private static double warmMedian(List<Double> rounds) {
        List<Double> later = rounds.stream().skip(rounds.size() / 2).sorted().toList();
        return later.get(later.size() / 2);
    }

    private static void heap() throws InterruptedException, ExecutionException {
        double before = heapMegabytes();
        Random random = new Random(1);
        NavigationMap map =
                NavigationMap.grid(2048, 2048, 1, (x, y) -> (x == 2000) ? y > 2000 : y < 16 || random.nextInt(4) > 0);
        double idle = heapMegabytes() - before;
        List<FutureTask<List<Point>>> searches = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            Scenario scenario = new Scenario(i, 0, 2047, 0, 0);
            searches.add(new FutureTask<>(() -> scenario.path(map)));
            new Thread(searches.get(i)).start();
        }
        double most = 0;
        while (!searches.stream().allMatch(FutureTask::isDone)) {
            most = Math.max(most, heapMegabytes() - before);
            Thread.sleep(50);
        }
        for (FutureTask<List<Point>> search : searches) {
            search.get();
        }
        System.out.printf("2,048 by 2,048 cells: %.1f MB idle, %.1f MB with 16 threads searching%n", idle, most);
    }

    private static double heapMegabytes() {
        System.gc();
        // The pools' figures as of that collection leave out what the searches have allocated since
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter((pool) -> pool.getCollectionUsage() != null)
                        .mapToLong((pool) -> pool.getCollectionUsage().getUsed())
                        .sum()
                / 1024.0
                / 1024;
    }

    private record Scenario(int x, int y, int toX, int toY, double optimum) {

        static Scenario parse(String line) {
            double[] fields = Arrays.stream(line.strip().split("\\s+"))
                    .skip(4)
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            return new Scenario((int) fields[0], (int) fields[1], (int) fields[2], (int) fields[3], fields[4]);
        }

        List<Point> path(NavigationMap map) {
            return map.path(this.x + 0.5, this.y + 0.5, this.toX + 0.5, this.toY + 0.5)
                    .orElseThrow(() -> new IllegalStateException("No path in " + this));
        }
    }

    private static final class Node {

        private final int x;

        private final int y;

        private final Array<Connection<Node>> steps = new Array<>(8);

        Node(int x, int y) {
            this.x = x;
            this.y = y;
        }

        float octileDistanceTo(Node other) {
            int dx = Math.abs(this.x - other.x);
            int dy = Math.abs(this.y - other.y);
            return (float) (Math.max(dx, dy) + (DIAGONAL - 1) * Math.min(dx, dy));
        }
    }

    private record Step(Node getFromNode, Node getToNode, float getCost) implements Connection<Node> {}

    /** A map as gdx-ai needs it. */
    private static final class Graph implements IndexedGraph<Node> {

        private final List<String> rows;

        private final int columns;

        private final Node[] nodes;

        private final IndexedAStarPathFinder<Node> finder;

        private final DefaultGraphPath<Connection<Node>> path = new DefaultGraphPath<>();

        Graph(List<String> rows) {
            this.rows = rows;
            this.columns = rows.get(0).length();
            this.nodes = new Node[this.columns * rows.size()];
            Arrays.setAll(this.nodes, (i) -> new Node(i % this.columns, i / this.columns));
            for (Node node : this.nodes) {
                for (int i = 0; i < 9 && isFree(node.x, node.y); i++) {
                    int x = node.x + i % 3 - 1;
                    int y = node.y + i / 3 - 1;
                    if (i != 4 && isFree(x, y) && isFree(node.x, y) && isFree(x, node.y)) {
                        node.steps.add(new Step(node, node(x, y), node.octileDistanceTo(node(x, y))));
                    }
                }
            }
            this.finder = new IndexedAStarPathFinder<>(this);
        }

        boolean isFree(int x, int y) {
            return x >= 0
                    && y >= 0
                    && x < this.columns
                    && y < this.rows.size()
                    && this.rows.get(y).charAt(x) == '.';
        }

        DefaultGraphPath<Connection<Node>> search(Scenario scenario) {
            this.path.clear();
            this.finder.searchConnectionPath(
                    node(scenario.x(), scenario.y()),
                    node(scenario.toX(), scenario.toY()),
                    Node::octileDistanceTo,
                    this.path);
            return this.path;
        }

        private Node node(int x, int y) {
            return this.nodes[y * this.columns + x];
        }

        @Override
        public Array<Connection<Node>> getConnections(Node node) {
            return node.steps;
        }

        @Override
        public int getIndex(Node node) {
            return node.y * this.columns + node.x;
        }

        @Override
        public int getNodeCount() {
            return this.nodes.length;
        }
    }
}
