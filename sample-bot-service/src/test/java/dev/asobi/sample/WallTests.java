package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import tools.jackson.databind.json.JsonMapper;

/** The game lets a player through the walls, so this measures the server's positions against those that the page draws. */
@SpringBootTest(properties = {"asobi.fleets.wolves.size=3", "asobi.fleets.sheep.size=8"})
@EmbeddedAsobi(virtualTime = true, seed = 7)
class WallTests {

    /** A longer move within one tick is a caught sheep's leap. */
    private static final double LONGEST_STEP = 11;

    private final List<Rectangle2D.Double> walls = JsonMapper.shared()
            .readTree(Path.of("src/main/resources/static/meadow.json"))
            .at("/layers/0/objects")
            .valueStream()
            .map((wall) -> new Rectangle2D.Double(
                    wall.path("x").asDouble(),
                    wall.path("y").asDouble(),
                    wall.path("width").asDouble(),
                    wall.path("height").asDouble()))
            .toList();

    @Test
    void wolvesAndSheepGetBehindTheWallsAndTouchNone(
            @Autowired EmbeddedAsobiServer server, @Autowired AsobiFleets fleets, @Autowired AsobiClient shepherd) {
        fleets.all().forEach((fleet) -> fleet.awaitReady(Duration.ofMinutes(1)));
        Map<String, Point2D> last = new HashMap<>();
        Set<String> walkedBehind = new HashSet<>();
        for (int tick = 0; tick < 1200; tick++) {
            server.advance(Duration.ofMillis(50));
            server.state().visibleEntities(shepherd.playerId()).forEach((id, entity) -> {
                Point2D now = new Point2D.Double(
                        entity.path("x").asDouble(), entity.path("y").asDouble());
                Point2D before = last.put(id, now);
                boolean walked = before != null && before.distance(now) <= LONGEST_STEP;
                assertThat(crossesAWall(walked ? before : now, now))
                        .as("%s touches a wall, coming from %s", entity, before)
                        .isFalse();
                if (walked && !isBehindAWall(before) && isBehindAWall(now)) {
                    walkedBehind.add(entity.path("role").asString());
                }
            });
        }
        assertThat(walkedBehind).containsExactlyInAnyOrder("wolf", "sheep");
    }

    private boolean isBehindAWall(Point2D point) {
        return crossesAWall(new Point2D.Double(300, 300), point);
    }

    private boolean crossesAWall(Point2D from, Point2D to) {
        return this.walls.stream().anyMatch(new Line2D.Double(from, to)::intersects);
    }
}
