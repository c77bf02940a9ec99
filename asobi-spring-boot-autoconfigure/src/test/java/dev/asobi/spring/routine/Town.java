package dev.asobi.spring.routine;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.internal.WalkReport;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** The games in {@code games/walking}: their walls, their ways to walk, and a fleet that crosses the town. */
final class Town {

    static final Path GAME = Path.of("src/test/resources/games/walking");

    private Town() {}

    static NavigationMap map() {
        return NavigationMap.grid(30, 30, 20, (column, row) -> !isWall(column, row))
                .withRadius(6);
    }

    static boolean isWall(int column, int row) {
        return switch (column) {
            case 7 -> row != 24;
            case 15 -> row != 4;
            case 23 -> row != 20;
            default -> (column % 8 == 3 || column % 8 == 4) && row % 6 >= 4;
        };
    }

    static Point at(GameEntity entity) {
        return new Point(entity.x(), entity.y());
    }

    /** Takes steps of 5 units. */
    record Steps(double personalSpace) implements Locomotion {

        @Override
        public Object step(GameEntity self, double x, double y) {
            return WalkingTests.Step.toward(self, x, y, 5);
        }
    }

    /** Coasts at 5 units a tick, and so 10 between two inputs. */
    static final class Coasting implements Locomotion {

        @Override
        public Object step(GameEntity self, double x, double y) {
            double scale = 5 / Math.hypot(x - self.x(), y - self.y());
            return Map.of("vx", (x - self.x()) * scale, "vy", (y - self.y()) * scale);
        }

        @Override
        public Object stop(GameEntity self) {
            return Map.of("vx", 0, "vy", 0);
        }
    }

    /** Sends each bot of the fleet {@code folk} from a start to a goal, and keeps how it ended up. */
    static final class Errand {

        final Queue<GameEntity> arrived = new ConcurrentLinkedQueue<>();

        final Queue<String> failed = new ConcurrentLinkedQueue<>();

        private final Function<Integer, Point> start;

        private final Function<Integer, Point> goal;

        Errand(Function<Integer, Point> start, Function<Integer, Point> goal) {
            this.start = start;
            this.goal = goal;
        }

        @AsobiRoutine(fleet = "folk")
        void run(Routine r, AsobiClient me) {
            int index = Integer.parseInt(me.name().substring("folk-".length()));
            Point start = this.start.apply(index);
            Point goal = this.goal.apply(index);
            me.world().input(start);
            r.until((view) -> view.self().map(Town::at).equals(Optional.of(start)));
            if (r.moveTo(goal.x(), goal.y())) {
                this.arrived.add(r.view().self().orElseThrow());
            } else {
                this.failed.add(me.name() + ": "
                        + WalkReport.of((DefaultAsobiClient) me).failure());
            }
        }

        int ended() {
            return this.arrived.size() + this.failed.size();
        }
    }
}
