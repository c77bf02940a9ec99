package dev.asobi.spring.navigation.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.WorldTerrain;
import dev.asobi.spring.protocol.Zone;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Predicate;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NavigatorTests {

    private static final long LIFETIME = LearnedNavigator.LIFETIME.toNanos();

    private static final NavigationMap ROOMS = grid("....#....#..", "....#....#..", ".........#..", "....#....#..");

    @ParameterizedTest
    @CsvSource({
        "5, 15, 15, 75, 15,",
        "5.1, 15, 15, 75, 15, UNREACHABLE",
        "0, 15, 15, 105, 15, UNREACHABLE",
        "0, 15, 15, 45, 15, GOAL_BLOCKED",
        "4, 15, 15, 38, 15, GOAL_BLOCKED",
        "0, 15, 15, -1, 15, GOAL_BLOCKED",
        "0, 15, 15, NaN, 15, GOAL_BLOCKED",
        "0, 15, 15, 1e300, 15, GOAL_BLOCKED",
        "0, -100, 15, 15, 15, START_BLOCKED",
        "0, NaN, 15, 15, 15, START_BLOCKED",
        "0, 0, 0, 50, 0,",
        "4, 0, 0, 75, 15,",
        "4, 41, 5, 75, 15,"
    })
    void saysWhyThereIsNoPath(double radius, double x, double y, double toX, double toY, Plan.Failure failure) {
        assertThat(navigator(ROOMS.withRadius(radius))
                        .plan(new Point(x, y), new Point(toX, toY))
                        .failure())
                .isEqualTo(failure);
    }

    @Test
    void aStartInTheMarginLeavesOnItsOwnSideOfTheWall() {
        assertThat(ROOMS.withRadius(4).path(39.9, 5, 55, 5).orElseThrow())
                .containsExactly(new Point(35, 5), new Point(35, 25), new Point(55, 25), new Point(55, 5));
    }

    @Test
    void noPathSlipsBetweenDiagonalWalls() {
        assertThat(grid(".#", "#.").path(5, 5, 15, 15)).isEmpty();
    }

    @Test
    void goesAsNearAsItCanToWhatItCannotReach() {
        assertThat(navigator(ROOMS)
                        .planNear(new Point(5, 5), new Point(115, 15))
                        .goal())
                .isEqualTo(new Point(85, 15));
    }

    @Test
    void fleesStraightOrThroughADoorOrAsFarAsItCan() {
        Navigator navigator = navigator(ROOMS.withRadius(3));
        Point threat = new Point(5, 5);
        assertThat(navigator.planAway(new Point(15, 5), threat, 25).corners())
                .singleElement()
                .matches((goal) -> goal.y() == 5 && goal.x() >= 30 && goal.x() < 30.1);
        assertThat(navigator.planAway(new Point(15, 5), threat, 60).goal().distanceTo(threat))
                .isBetween(60.0, 80.0);
        assertThat(navigator.planAway(new Point(15, 5), threat, 500).goal()).isEqualTo(new Point(85, 35));
    }

    @Test
    void joinsWallsIntoRectangles() {
        Rectangle area = new Rectangle(0, 0, 120, 40);
        assertThat(navigator(ROOMS).wallsIn(area, 10))
                .containsExactly(
                        new Rectangle(40, 0, 50, 20), new Rectangle(90, 0, 100, 40), new Rectangle(40, 30, 50, 40));
        assertThat(navigator(ROOMS).wallsIn(area, 1)).containsExactly(new Rectangle(40, 0, 50, 20));
    }

    @Test
    void aRadiusCanSpanMoreThanAWordOfCells() {
        NavigationMap map = NavigationMap.grid(700, 400, 1, (x, y) -> x != 350 || y >= 260);
        assertThat(map.withRadius(70).path(100, 100, 600, 100)).isPresent();
        assertThat(map.withRadius(70.5).path(100, 100, 600, 100)).isEmpty();
    }

    @Test
    void refusesImpossibleSizes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NavigationMap.grid(5000, 5000, 1, (x, y) -> true))
                .withMessageContaining("16777216");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NavigationMap.learned(0))
                .withMessageContaining("cellSize");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ROOMS.withRadius(-1))
                .withMessageContaining("radius");
    }

    @Test
    void terrainGivesItsTiles() throws IOException {
        byte[] bytes = new byte[16_384];
        ByteBuffer.wrap(bytes).putInt((2 * 64 + 5) * 4, 0xFFFE80FF);
        assertThat(terrain(0, 0, bytes).tiles())
                .hasSize(4096)
                .filteredOn((tile) -> tile.id() != 0)
                .containsExactly(new WorldTerrain.Tile(5, 2, 65_534, 128, 255));
        assertThatIllegalStateException()
                .isThrownBy(terrain(0, 0, new byte[1 << 20])::tiles)
                .withMessageEndingWith("it holds more");
        assertThatIllegalStateException()
                .isThrownBy(new WorldTerrain(new Zone(0, 0), new byte[] {1, 2, 3})::tiles)
                .withMessageEndingWith("it does not inflate");
    }

    @Test
    void terrainBelongsToOneWorldAndUnknownZonesAreWalkable() throws IOException {
        DefaultNavigationMap map = DefaultNavigationMap.of(NavigationMap.terrain(640, (tile) -> tile.id() == 0));
        Navigator first = map.enter("fleet", "first", () -> 0);
        byte[] solid = new byte[16_384];
        Arrays.fill(solid, (byte) 1);
        for (int y = 0; y < 4; y++) {
            first.addTerrain(terrain(1, y, solid));
        }
        long version = first.version();
        first.addTerrain(terrain(1, 0, solid));
        assertThat(first.version()).isEqualTo(version).isPositive();
        assertThat(map.path(5, 5, 1300, 5).orElseThrow()).anyMatch((corner) -> corner.y() > 4 * 640);

        assertThat(map.enter("fleet", "second", () -> 0).isWalkable(new Point(700, 5)))
                .isTrue();
        assertThatIllegalStateException()
                .isThrownBy(() -> map.isWalkable(700, 5))
                .withMessageContaining("several");

        first.addTerrain(terrain(0, 3, solid));
        assertThat(first.plan(new Point(5, 5), new Point(1300, 5)).failure()).isEqualTo(Plan.Failure.UNREACHABLE);
        assertThat(first.plan(new Point(5, 5), new Point(1e6, 1e6)).failure()).isEqualTo(Plan.Failure.TOO_FAR);
    }

    @Test
    void marksAreSharedByOneFleetInOnePlaceUntilItsLastBotLeaves() {
        DefaultNavigationMap map = DefaultNavigationMap.of(NavigationMap.learned(10));
        Point wall = new Point(15, 5);
        map.enter("a", "world", () -> 0).markBlocked(new Point(5, 5), new Point(100, 5), 0);
        assertThat(map.enter("a", "world", () -> 0).isWalkable(wall)).isFalse();
        assertThat(map.enter("b", "world", () -> 0).isWalkable(wall)).isTrue();
        map.leave("a", "world");
        assertThat(map.isWalkable(15, 5)).isFalse();
        map.leave("a", "world");
        assertThat(map.enter("a", "world", () -> 0).isWalkable(wall)).isTrue();
    }

    @Test
    void aMarkFadesUnlessItsWallStopsABotAgain() {
        Navigator navigator = navigator(NavigationMap.learned(10));
        Rectangle all = new Rectangle(-1e12, -1e12, 1e12, 1e12);
        navigator.markBlocked(new Point(-5, -5), new Point(-100, -5), 0);
        navigator.markBlocked(new Point(-5, 505), new Point(-100, 505), 0);
        navigator.markBlocked(new Point(-5, 5), new Point(-100, 5), 1);
        long version = navigator.version();
        navigator.expireMarks(LIFETIME);
        assertThat(navigator.wallsIn(all, 10)).containsExactly(new Rectangle(-20, -10, -10, 10));
        assertThat(navigator.version()).isNotEqualTo(version);
        navigator.expireMarks(LIFETIME + 1);
        assertThat(navigator.wallsIn(all, 10)).isEmpty();
    }

    @Test
    void theOldestMarkAndZoneGiveWayAtTheLimit() {
        Navigator learned = navigator(NavigationMap.learned(10));
        for (int i = 0; i <= LearnedNavigator.MAX_MARKS; i++) {
            learned.markBlocked(new Point(5, i * 30 + 5), new Point(100, i * 30 + 5), 0);
        }
        assertThat(learned.wallsIn(new Rectangle(0, 0, 50, 50), 9)).containsExactly(new Rectangle(10, 30, 20, 40));
        TerrainNavigator terrain = new TerrainNavigator(64, (tile) -> true, 0);
        long[] rows = new long[64];
        rows[0] = 1;
        for (int i = 0; i <= TerrainNavigator.MAX_ZONES; i++) {
            terrain.store(new Cell(i, 0), rows);
        }
        assertThat(terrain.wallsIn(new Rectangle(0, 0, 99, 9), 9)).containsExactly(new Rectangle(64, 0, 65, 1));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "3, -1e7", "5, 1e7", "8, -150"})
    void aBotLearnsItsWayOutOfADeadEnd(double radius, double offset) {
        for (int seed = 0; seed < 10; seed++) {
            Random random = new Random(seed);
            double origin = offset + random.nextDouble() * 10;
            Predicate<Point> inWall = (point) -> {
                double x = point.x() - origin;
                double y = Math.abs(point.y() - origin);
                return x > -100 && x < 62 && y < 72 && (x > 50 || y > 60);
            };
            Navigator navigator = navigator(NavigationMap.learned(10).withRadius(radius));
            Point at = new Point(origin, origin);
            Point goal = new Point(origin + 200, origin + random.nextInt(40));
            for (int stops = 0; !at.equals(goal); stops++) {
                assertThat(stops).as("stops with seed %d", seed).isLessThan(120);
                Plan plan = navigator.plan(at, goal);
                assertThat(plan.failure()).as("seed %d", seed).isNull();
                for (Point corner : plan.corners()) {
                    at = walk(at, corner, inWall);
                    if (!at.equals(corner)) {
                        navigator.markBlocked(at, corner, stops * 5_000_000_000L);
                        break;
                    }
                }
            }
        }
    }

    private static Point walk(Point from, Point to, Predicate<Point> inWall) {
        Point at = from;
        while (!at.equals(to)) {
            double part = 1 / at.distanceTo(to);
            Point next =
                    (part >= 1) ? to : new Point(at.x() + (to.x() - at.x()) * part, at.y() + (to.y() - at.y()) * part);
            if (inWall.test(next)) {
                break;
            }
            at = next;
        }
        return at;
    }

    private static WorldTerrain terrain(int x, int y, byte[] tiles) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(tiles);
        }
        return new WorldTerrain(new Zone(x, y), bytes.toByteArray());
    }

    private static NavigationMap grid(String... rows) {
        return NavigationMap.grid(rows[0].length(), rows.length, 10, (x, y) -> rows[y].charAt(x) == '.');
    }

    private static Navigator navigator(NavigationMap map) {
        return DefaultNavigationMap.of(map).enter("fleet", "world", () -> 0);
    }
}
