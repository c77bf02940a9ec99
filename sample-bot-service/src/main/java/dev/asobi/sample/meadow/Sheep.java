package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.springframework.context.annotation.Profile;

/** Stays with the flock and runs from wolves. One that is caught starts again elsewhere. */
@AsobiBot("sheep")
@Profile("!demo")
class Sheep {

    private static final double SCARED_WITHIN = 70;

    private static final double CAUGHT_WITHIN = 12;

    private final NavigationMap map;

    private final RandomGenerator random;

    Sheep(NavigationMap map, RandomGenerator random) {
        this.map = map;
        this.random = random;
    }

    @AsobiRoutine
    void live(Routine r, AsobiClient me) {
        Role.SHEEP.take(me);
        while (true) {
            r.unless((view) -> wolf(view, SCARED_WITHIN).isPresent(), () -> graze(r));
            wolf(r.view(), SCARED_WITHIN).ifPresent((wolf) -> {
                boolean gotAway = r.unless(
                        (view) -> wolf(view, CAUGHT_WITHIN).isPresent(),
                        () -> r.flee(wolf.id(), 110, Duration.ofSeconds(2)));
                if (!gotAway) {
                    leap(r, me);
                }
            });
        }
    }

    private void graze(Routine r) {
        Point spot = r.view()
                .nearest(Role.SHEEP)
                .map((other) -> spotNear(other.x(), other.y(), 90))
                .orElseGet(this::anywhere);
        r.moveTo(spot.x(), spot.y());
    }

    private void leap(Routine r, AsobiClient me) {
        Point spot = anywhere();
        me.world().input(Map.of("x", spot.x(), "y", spot.y()));
        // A path that was planned before the view shows the leap would start from the wrong place.
        r.until((view) -> view.self().filter((self) -> self.x() == spot.x()).isPresent(), Duration.ofSeconds(5));
    }

    private Point anywhere() {
        return spotNear(Pasture.MIDDLE, Pasture.MIDDLE, 260);
    }

    /** Picks a spot at random, or any other if that one is not walkable. */
    private Point spotNear(double x, double y, double radius) {
        double angle = this.random.nextDouble(2 * Math.PI);
        double distance = radius * Math.sqrt(this.random.nextDouble());
        Point spot = new Point(x + distance * Math.cos(angle), y + distance * Math.sin(angle));
        return this.map.isWalkable(spot.x(), spot.y()) ? spot : anywhere();
    }

    private static Optional<GameEntity> wolf(WorldView view, double within) {
        return view.nearest(Role.WOLF)
                .filter((wolf) -> view.self().orElseThrow().distanceTo(wolf) <= within);
    }
}
