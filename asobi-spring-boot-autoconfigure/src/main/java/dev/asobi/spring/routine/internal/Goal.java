package dev.asobi.spring.routine.internal;

import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Plan;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.world.WorldView;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a walk is for. It says where the route leads, and says when the walk is over. {@link Walk} takes the steps. */
abstract class Goal {

    /** An entity that crosses a border can be in no zone for a moment. */
    private static final long GONE_AFTER = TimeUnit.SECONDS.toNanos(1);

    /** Looks at a new view, which may not hold the player. */
    Walk.Status observe(Walk walk, WorldView view, long now) {
        return Walk.Status.WALKING;
    }

    /** Tells the route where to lead a player that will be at {@code from}. */
    abstract void updateRoute(Walk walk, Point from);

    /**
     * Says whether the walk is over.
     *
     * @param isAtEnd whether the player has come to rest where the route ends
     */
    Walk.Status check(Walk walk, WorldView view, GameEntity self, boolean isAtEnd) {
        return Walk.Status.WALKING;
    }

    /** Says whether to take no step from here, although the route goes on. */
    boolean isNearEnough(Walk walk, Point from) {
        return false;
    }

    /** Says whether being stuck, or having no path, ends the walk. */
    boolean givesUp() {
        return true;
    }

    @Nullable
    String entityId() {
        return null;
    }

    /** Walks through fixed points. */
    static final class Along extends Goal {

        private final List<Point> points;

        private boolean isRouted;

        Along(List<Point> points) {
            this.points = points;
        }

        @Override
        void updateRoute(Walk walk, Point from) {
            if (!this.isRouted) {
                this.isRouted = true;
                walk.route.through(this.points.isEmpty() ? List.of(from) : this.points);
            }
        }

        @Override
        Walk.Status check(Walk walk, WorldView view, GameEntity self, boolean isAtEnd) {
            if (!isAtEnd) {
                return Walk.Status.WALKING;
            }
            Crowd crowd = walk.crowd;
            Point spot = (crowd != null && !this.points.isEmpty())
                    ? crowd.spotIfCrowded(view, self, this.points.get(this.points.size() - 1), Double.MAX_VALUE)
                    : null;
            if (spot == null) {
                return Walk.Status.ARRIVED;
            }
            walk.route.through(List.of(spot));
            return Walk.Status.WALKING;
        }

        @Override
        public String toString() {
            return this.points.isEmpty() ? "its own position" : Walk.text(this.points.get(this.points.size() - 1));
        }
    }

    /** A goal that depends on a point which moves, and which may be missing from a view. */
    private abstract static class Moving extends Goal {

        /** Longer than the time between a game's broadcasts. */
        private static final long STILL_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

        private @Nullable Point point;

        private long seenAt;

        private long movedAt;

        boolean isInView;

        boolean isMoving;

        abstract Optional<Point> find(Walk walk, WorldView view);

        /** Says how the walk ends when the point is gone. */
        Walk.Status gone(Walk walk) {
            return Walk.Status.ARRIVED;
        }

        @Override
        Walk.Status observe(Walk walk, WorldView view, long now) {
            Point found = find(walk, view).orElse(null);
            this.isInView = found != null;
            if (found == null) {
                return (this.point == null || now - this.seenAt >= GONE_AFTER) ? gone(walk) : Walk.Status.WALKING;
            }
            if (this.point != null && !found.equals(this.point)) {
                this.movedAt = now;
                this.isMoving = true;
                walk.progress.forgetSetbacks();
            }
            this.isMoving &= now - this.movedAt < STILL_AFTER;
            this.point = found;
            this.seenAt = now;
            return Walk.Status.WALKING;
        }

        Point point() {
            return Objects.requireNonNull(this.point);
        }
    }

    /** A goal that depends on where an entity is. */
    private abstract static class Tracking extends Moving {

        final String entityId;

        Tracking(String entityId) {
            this.entityId = entityId;
        }

        @Override
        Optional<Point> find(Walk walk, WorldView view) {
            return view.get(this.entityId).filter(Walk::hasPosition).map(Walk::position);
        }
    }

    /** Walks to within a distance of an entity. */
    static final class Following extends Tracking {

        private final double within;

        /** Where to stand, if others have taken the side of the target from which the bot came. */
        private @Nullable Point spot;

        Following(String entityId, double within) {
            super(entityId);
            this.within = within;
        }

        @Override
        Walk.Status gone(Walk walk) {
            return walk.miss("the entity is not in view");
        }

        @Override
        void updateRoute(Walk walk, Point from) {
            this.spot = this.isMoving ? null : this.spot;
            walk.route.toward(from, (this.spot != null) ? this.spot : point());
        }

        @Override
        boolean isNearEnough(Walk walk, Point from) {
            // A target that moves will be elsewhere by the time that the steps under way have been taken.
            return this.spot == null && !this.isMoving && isNear(walk, from);
        }

        /** The other side of a wall is not near. */
        private boolean isNear(Walk walk, Point from) {
            return from.distanceTo(point()) <= Math.max(this.within, walk.tolerance())
                    && walk.route.hasLineOfSight(from, point());
        }

        @Override
        Walk.Status check(Walk walk, WorldView view, GameEntity self, boolean isAtEnd) {
            double missedBy = walk.route.shortfall() - Math.max(this.within, walk.tolerance());
            // A target that is only too close to a wall may yet step away from it.
            if (missedBy > (isAtEnd ? 0 : walk.route.wallMargin())) {
                return walk.fail(Plan.Failure.UNREACHABLE.description());
            }
            boolean isThere = (this.spot != null) ? isAtEnd : isAtEnd || isNear(walk, Walk.position(self));
            if (!this.isInView || !isThere) {
                return Walk.Status.WALKING;
            }
            Crowd crowd = this.isMoving ? null : walk.crowd;
            if (crowd != null && !walk.isAtRest()) {
                return Walk.Status.WALKING;
            }
            this.spot =
                    (crowd != null) ? crowd.spotIfCrowded(view, self, point(), this.within - walk.tolerance()) : null;
            return (this.spot != null) ? Walk.Status.WALKING : Walk.Status.ARRIVED;
        }

        @Override
        String entityId() {
            return this.entityId;
        }

        @Override
        public String toString() {
            return "the entity " + LogText.of(this.entityId);
        }
    }

    /** Walks to a distance from an entity. */
    static final class Fleeing extends Tracking {

        private final double distance;

        /** Where the threat was when the route was planned. */
        private @Nullable Point plannedFor;

        Fleeing(String entityId, double distance) {
            super(entityId);
            this.distance = distance;
        }

        @Override
        void updateRoute(Walk walk, Point from) {
            boolean hasMoved = this.plannedFor == null
                    || this.plannedFor.distanceTo(point())
                            > (walk.route.endsWithin(from, 2 * walk.stride() + walk.tolerance())
                                    ? 0
                                    : this.distance / 10);
            if (hasMoved && walk.route.search() == null) {
                this.plannedFor = point();
                // Further than asked, so that the bot is still at full speed when it is far enough.
                walk.route.awayFrom(from, point(), this.distance + 2 * (walk.tolerance() + walk.stride()));
            }
        }

        @Override
        Walk.Status check(Walk walk, WorldView view, GameEntity self, boolean isAtEnd) {
            if (this.isInView && Walk.position(self).distanceTo(point()) >= this.distance) {
                return Walk.Status.ARRIVED;
            }
            return (isAtEnd && this.isInView && point().equals(this.plannedFor))
                    ? walk.miss("the bot is cornered")
                    : Walk.Status.WALKING;
        }

        @Override
        public String toString() {
            return "a safe distance from the entity " + LogText.of(this.entityId);
        }
    }

    /** Stays at the point that the user's function gives. */
    static final class KeepingAt extends Moving {

        private final Function<? super WorldView, Optional<Point>> function;

        KeepingAt(Function<? super WorldView, Optional<Point>> function) {
            this.function = function;
        }

        @Override
        Optional<Point> find(Walk walk, WorldView view) {
            Optional<Point> point = walk.call(() -> "The function given to keepAt", () -> this.function.apply(view));
            point.ifPresent(Walk::checkFinite);
            return point;
        }

        @Override
        void updateRoute(Walk walk, Point from) {
            walk.route.toward(from, point());
        }

        @Override
        boolean givesUp() {
            return false;
        }

        @Override
        public String toString() {
            return Walk.text(point());
        }
    }
}
