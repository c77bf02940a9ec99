package dev.asobi.spring.routine.internal;

import static dev.asobi.spring.navigation.internal.Navigator.pointAt;

import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.WorldView;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a walking bot out of the personal space of others. It only bends and delays steps, and never sends a bot back,
 * so bots that meet where there is no room still pass each other.
 */
final class Crowd {

    private static final int SPOTS_PER_RING = 12;

    private static final int MAX_RINGS = 12;

    /** After so many spots that others took first, a bot stays where it is. */
    private static final int MAX_SPOTS = 16;

    private final double space;

    private final RandomGenerator random;

    private final Route route;

    private final @Nullable String targetId;

    private int spots;

    Crowd(double space, RandomGenerator random, Route route, @Nullable String targetId) {
        this.space = space;
        this.random = random;
        this.route = route;
        this.targetId = targetId;
    }

    /** Returns the positions of the other entities of the bot's own type round a point. */
    private List<Point> others(WorldView view, GameEntity self, Point centre, double radius) {
        List<Point> others = new ArrayList<>();
        for (GameEntity other : view.within(centre.x(), centre.y(), radius)) {
            if (!other.id().equals(self.id())
                    && !other.id().equals(this.targetId)
                    && Objects.equals(other.text("type"), self.text("type"))) {
                others.add(new Point(other.x(), other.y()));
            }
        }
        return others;
    }

    /**
     * Bends a step away from those who are near. They are compared with the bot as the same view shows it.
     *
     * @return the new aim, or {@code null} to let someone get ahead
     */
    @Nullable
    Point steer(WorldView view, GameEntity self, Point from, Point aim, double stride) {
        double length = from.distanceTo(aim);
        if (length < 2 * stride || stride == 0) {
            return aim;
        }
        double x = (aim.x() - from.x()) / length;
        double y = (aim.y() - from.y()) / length;
        Point seen = new Point(self.x(), self.y());
        double range = 2 * this.space + 4 * stride;
        double turn = 0;
        boolean isBehindSomeone = false;
        for (Point other : others(view, self, seen, range)) {
            double ahead = (other.x() - seen.x()) * x + (other.y() - seen.y()) * y;
            double aside = (other.y() - seen.y()) * x - (other.x() - seen.x()) * y;
            if (ahead > -this.space / 2 && Math.abs(aside) < this.space) {
                // Two that meet head on both turn to the same side of their own heading, and so part.
                double side = (Math.abs(aside) < this.space / 100) ? 1 : -Math.signum(aside);
                turn += side * (1 - Math.abs(aside) / this.space / 2) * (1 - Math.max(0, ahead) / range);
                isBehindSomeone |= ahead >= 0 && seen.distanceTo(other) < this.space;
            }
        }
        // By chance, so that two on the same spot do not do the same, and none waits for ever.
        if (isBehindSomeone && this.random.nextBoolean()) {
            return null;
        }
        if (turn == 0) {
            return aim;
        }
        double angle = Math.atan2(y, x) + Math.max(-1, Math.min(1, turn)) * Math.PI / 4;
        Point landing = pointAt(from, angle, stride);
        return (this.route.isClear(from, landing) && this.route.isClear(landing, aim))
                ? pointAt(from, angle, 2 * stride)
                : aim;
    }

    /**
     * Returns another spot for a bot that has stopped too near to someone, or {@code null} if it is to stay. It is picked at
     * random among the free ones nearest to a point, so that bots which arrive together pick different ones.
     */
    @Nullable
    Point spotIfCrowded(WorldView view, GameEntity self, Point centre, double within) {
        if (others(view, self, Walk.position(self), this.space).isEmpty() || this.spots++ >= MAX_SPOTS) {
            return null;
        }
        double spacing = this.space * 1.1;
        List<Point> others = others(view, self, centre, (MAX_RINGS + 1) * spacing);
        for (int ring = 1; ring <= MAX_RINGS && (ring - 1) * spacing < within; ring++) {
            double start = this.random.nextDouble(2 * Math.PI);
            int count = SPOTS_PER_RING * ring;
            for (int i = 0; i < count; i++) {
                Point spot = pointAt(centre, start + 2 * Math.PI * i / count, Math.min(within, ring * spacing));
                if (others.stream().allMatch((other) -> other.distanceTo(spot) > this.space * 1.05)
                        && this.route.isClear(spot, spot)
                        && this.route.hasLineOfSight(centre, spot)) {
                    return spot;
                }
            }
        }
        return null;
    }
}
