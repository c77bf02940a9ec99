package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.navigation.internal.Rectangle;
import dev.asobi.spring.routine.internal.WalkReport;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * What the endpoint tells of a bot's path and walls. It has the next 1,000 corners, and at most 5,000 rectangles of
 * wall from at most 4,096 by 4,096 cells. An area with more is narrowed to its middle, which {@code wallsWithin} gives.
 */
final class NavigationReport {

    static final int MAX_WALLS = 5000;

    private static final int MAX_CELLS_ACROSS = 4096;

    private static final int MAX_CORNERS = 1000;

    private NavigationReport() {}

    /** Reports the walls only if given an area. */
    static Map<String, Object> of(WalkReport walk, @Nullable Rectangle area) {
        List<Map<String, Double>> path = walk.path().stream()
                .limit(MAX_CORNERS)
                .map((corner) -> Map.of("x", corner.x(), "y", corner.y()))
                .toList();
        Report report = new Report().with("path", path).with("failure", walk.failure());
        Navigator navigator = walk.navigator();
        if (navigator != null) {
            // Read first, so that a reader asks again for walls that change meanwhile.
            report.put("version", navigator.version());
            if (area != null) {
                addWalls(report, navigator, area);
            }
        }
        return report;
    }

    static Rectangle parseArea(String text) {
        double[] edges =
                Stream.of(text.split(",")).mapToDouble(Double::parseDouble).toArray();
        Assert.isTrue(
                edges.length == 4 && isSize(edges[2] - edges[0]) && isSize(edges[3] - edges[1]),
                "'area' must be minX,minY,maxX,maxY");
        return new Rectangle(edges[0], edges[1], edges[2], edges[3]);
    }

    private static boolean isSize(double size) {
        return size >= 0 && Double.isFinite(size);
    }

    private static void addWalls(Report report, Navigator navigator, Rectangle area) {
        double side = MAX_CELLS_ACROSS * navigator.cellSize();
        Rectangle within = middleOf(area, side);
        List<Rectangle> walls = navigator.wallsIn(within, MAX_WALLS + 1);
        while (walls.size() > MAX_WALLS) {
            side /= 2;
            Rectangle smaller = middleOf(area, side);
            if (!smaller.equals(within)) {
                within = smaller;
                walls = navigator.wallsIn(within, MAX_WALLS + 1);
            }
        }
        report.put("walls", walls.stream().map(NavigationReport::edges).toList());
        report.with("wallsWithin", within.equals(area) ? null : edges(within));
    }

    /** Cuts an area to the square round its centre. */
    private static Rectangle middleOf(Rectangle area, double side) {
        double x = area.minX() / 2 + area.maxX() / 2;
        double y = area.minY() / 2 + area.maxY() / 2;
        return new Rectangle(
                Math.max(area.minX(), x - side / 2),
                Math.max(area.minY(), y - side / 2),
                Math.min(area.maxX(), x + side / 2),
                Math.min(area.maxY(), y + side / 2));
    }

    private static List<Double> edges(Rectangle area) {
        return List.of(area.minX(), area.minY(), area.maxX(), area.maxY());
    }
}
