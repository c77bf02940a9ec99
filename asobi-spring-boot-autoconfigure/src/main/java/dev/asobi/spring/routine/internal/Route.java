package dev.asobi.spring.routine.internal;

import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.navigation.internal.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The corners that a walk has yet to pass. With a map it plans them, and plans again when they no longer hold. Only
 * short straight lines are checked on the caller's thread, which may be a socket's.
 */
final class Route {

    /** The most cells of path that one step checks against the walls. */
    private static final int MAX_CHECKED_CELLS = 2048;

    private final @Nullable Navigator navigator;

    private final Executor searches;

    private final double tolerance;

    /** The points that the caller asked for and that lie ahead. The last one stays. */
    private List<Point> waypoints = List.of();

    /** Whether a goal that cannot be reached is replaced by the nearest point that can. */
    private boolean isApproximate;

    /** Never changed in place, since the inspector reads it. */
    private volatile List<Point> corners = List.of();

    private @Nullable Point legStart;

    private @Nullable CompletableFuture<Plan> search;

    private Plan.@Nullable Failure failure;

    private long version;

    private boolean isStale;

    Route(@Nullable Navigator navigator, Executor searches, double tolerance) {
        this.navigator = navigator;
        this.searches = searches;
        this.tolerance = tolerance;
    }

    /** Leads through some points, each of which must be reached. */
    void through(List<Point> points) {
        cancel();
        this.waypoints = points;
        this.isApproximate = false;
        this.isStale = true;
    }

    /** Leads as near as it can to a point that moves. A small move of a distant point is not worth a search. */
    void toward(Point from, Point point) {
        double moved = this.waypoints.isEmpty() ? Double.MAX_VALUE : point.distanceTo(this.waypoints.get(0));
        double slack = (this.corners.size() > 1) ? from.distanceTo(point) / 10 : 0;
        if (moved > slack && this.search == null) {
            this.waypoints = List.of(point);
            this.isApproximate = true;
            this.isStale = true;
        }
    }

    /** Leads to somewhere at a distance from a threat. */
    void awayFrom(Point from, Point threat, double distance) {
        Navigator navigator = this.navigator;
        if (navigator == null) {
            double angle = Math.atan2(from.y() - threat.y(), from.x() - threat.x());
            through(List.of(Navigator.pointAt(threat, angle, distance)));
        } else if (this.search == null) {
            this.waypoints = List.of();
            this.isApproximate = true;
            startSearch(navigator, from, () -> navigator.planAway(from, threat, distance));
        }
    }

    /**
     * Brings the corners up to date for a bot that is here.
     *
     * @return whether there are corners to follow, which there are not during a search or after one has failed
     */
    boolean update(Point from, long now) {
        CompletableFuture<Plan> search = this.search;
        if (search != null) {
            if (search.isDone()) {
                this.search = null;
                adopt(Objects.requireNonNull(search.getNow(null)));
            }
            return this.search == null && this.failure == null;
        }
        Navigator navigator = this.navigator;
        if (navigator != null) {
            navigator.expireMarks(now);
            this.isStale = this.isStale || !isStillValid(navigator, from);
        }
        if (this.isStale && !this.waypoints.isEmpty()) {
            plan(from);
        }
        return this.search == null && this.failure == null && !this.corners.isEmpty();
    }

    private void plan(Point from) {
        Navigator navigator = this.navigator;
        List<Point> waypoints = this.waypoints;
        this.version = (navigator != null) ? navigator.version() : 0;
        this.legStart = from;
        if (navigator == null || isClear(from, waypoints)) {
            adopt(new Plan(waypoints, null));
        } else if (this.isApproximate) {
            startSearch(navigator, from, () -> navigator.planNear(from, waypoints.get(0)));
        } else {
            startSearch(navigator, from, () -> planThrough(navigator, from, waypoints));
        }
    }

    private static Plan planThrough(Navigator navigator, Point from, List<Point> waypoints) {
        List<Point> corners = new ArrayList<>();
        Point last = from;
        for (Point waypoint : waypoints) {
            Plan leg = navigator.plan(last, waypoint);
            if (!leg.isFound()) {
                return leg;
            }
            corners.addAll(leg.corners());
            last = waypoint;
        }
        return new Plan(List.copyOf(corners), null);
    }

    private void startSearch(Navigator navigator, Point from, Supplier<Plan> planner) {
        this.version = navigator.version();
        this.legStart = from;
        this.search = CompletableFuture.supplyAsync(planner, this.searches);
    }

    private void adopt(Plan plan) {
        this.corners = plan.corners();
        this.failure = plan.failure();
        this.isStale = false;
        if (this.waypoints.isEmpty() && plan.isFound()) {
            this.waypoints = List.of(plan.goal());
        }
    }

    /** Says whether the corners still lead round the walls, which may have changed, from where the bot now is. */
    private boolean isStillValid(Navigator navigator, Point from) {
        long version = navigator.version();
        List<Point> corners = this.corners;
        if (version != this.version) {
            this.version = version;
            return reachesGoal() && isClear(from, corners);
        }
        if (corners.isEmpty() || this.legStart == null) {
            // That there was no path holds only for the place that the bot planned from.
            return this.failure == null || from.equals(this.legStart);
        }
        Point corner = corners.get(0);
        double deviation = distanceFromLine(from, this.legStart, corner);
        if (deviation < this.tolerance / 100) {
            return true;
        }
        if (isClear(from, corner)) {
            this.legStart = from;
            return true;
        }
        // A path grazes its corners, so a bot that is only a little off it may use up some of its radius.
        return deviation < navigator.radius() / 4 && hasLineOfSight(from, corner);
    }

    private static double distanceFromLine(Point point, Point start, Point end) {
        double dx = end.x() - start.x();
        double dy = end.y() - start.y();
        double squared = dx * dx + dy * dy;
        double along = (squared > 0) ? ((point.x() - start.x()) * dx + (point.y() - start.y()) * dy) / squared : 0;
        return point.distanceTo(between(start, end, Math.max(0, Math.min(1, along))));
    }

    private static Point between(Point start, Point end, double share) {
        return new Point(start.x() + (end.x() - start.x()) * share, start.y() + (end.y() - start.y()) * share);
    }

    /**
     * Returns the point at which to aim a step, and drops the corners which that step passes. So as not to lose part of
     * a step at a corner, it aims beyond one if the walls allow.
     *
     * @param reach how far along the path the step should get
     * @param mayRound whether the step may leave the path, which takes knowing how long it will be
     */
    Point aim(Point from, double reach, boolean mayRound) {
        List<Point> corners = this.corners;
        Point aim = corners.get(0);
        double covered = from.distanceTo(aim);
        int passed = 0;
        while (passed + 1 < corners.size() && covered <= Math.max(reach, this.tolerance)) {
            Point corner = corners.get(passed);
            Point next = corners.get(++passed);
            double leg = corner.distanceTo(next);
            boolean isAtCorner = covered < this.tolerance / 100 || (!mayRound && covered <= this.tolerance);
            double along = (isAtCorner && passed == 1 && leg > reach) ? leg : Math.min(leg, reach - covered);
            Point beyond = (along < leg) ? between(corner, next, along / leg) : next;
            boolean isStraight = covered + along - from.distanceTo(beyond) < this.tolerance / 10;
            boolean isAllowed = along > 0 && (mayRound || isStraight || isAtCorner) && isClear(from, beyond);
            if (!isAllowed && !(covered < this.tolerance / 100 && along > 0)) {
                // A step of unknown length may not get as far as the corner.
                passed -= (mayRound || covered <= this.tolerance) ? 0 : 1;
                break;
            }
            aim = beyond;
            covered += leg;
        }
        pass(corners, passed);
        return aim;
    }

    private void pass(List<Point> corners, int passed) {
        for (int i = 0; i < passed; i++) {
            this.legStart = corners.get(i);
            if (this.waypoints.size() > 1 && this.waypoints.get(0).equals(this.legStart)) {
                this.waypoints = this.waypoints.subList(1, this.waypoints.size());
            }
        }
        if (passed > 0) {
            this.corners = corners.subList(passed, corners.size());
        }
    }

    /** Marks the place that stopped the bot, and says whether the map has learned something from that. */
    boolean markBlocked(Point position, Point toward, long now) {
        Navigator navigator = this.navigator;
        if (navigator == null) {
            return false;
        }
        long before = navigator.version();
        if (!navigator.markBlocked(position, toward, now)) {
            return false;
        }
        cancel();
        this.isStale = true;
        return navigator.version() != before;
    }

    /** Says whether a straight line is known to keep the bot's radius clear of walls. */
    boolean isClear(Point from, Point to) {
        return this.navigator == null || (isShort(from.distanceTo(to)) && this.navigator.isClear(from, to));
    }

    private boolean isClear(Point from, List<Point> points) {
        Point last = from;
        double length = 0;
        for (Point point : points) {
            length += last.distanceTo(point);
            if (!isShort(length) || !isClear(last, point)) {
                return false;
            }
            last = point;
        }
        return true;
    }

    boolean hasLineOfSight(Point from, Point to) {
        return this.navigator == null || (isShort(from.distanceTo(to)) && this.navigator.hasLineOfSight(from, to));
    }

    private boolean isShort(double length) {
        return this.navigator == null || length <= MAX_CHECKED_CELLS * this.navigator.cellSize();
    }

    /** Says whether the corners end at the point that was asked for, and not only near it. */
    private boolean reachesGoal() {
        return !this.corners.isEmpty()
                && !this.waypoints.isEmpty()
                && end().equals(this.waypoints.get(this.waypoints.size() - 1));
    }

    /** Returns how far the corners end from the point that was asked for. */
    double shortfall() {
        return (this.corners.isEmpty() || this.waypoints.isEmpty() || this.isStale || this.search != null)
                ? 0
                : end().distanceTo(this.waypoints.get(this.waypoints.size() - 1));
    }

    /** Returns how far from a wall a path may have to end. */
    double wallMargin() {
        return (this.navigator != null) ? this.navigator.radius() + this.navigator.cellSize() : 0;
    }

    List<Point> corners() {
        return this.corners;
    }

    private Point end() {
        return this.corners.get(this.corners.size() - 1);
    }

    /** Says whether a bot has no corner to pass, and is within a distance of the end. */
    boolean endsWithin(Point from, double distance) {
        return this.corners.size() == 1 && from.distanceTo(end()) <= distance;
    }

    Plan.@Nullable Failure failure() {
        return this.failure;
    }

    /** Returns the search that is under way. */
    @Nullable
    CompletableFuture<Plan> search() {
        return this.search;
    }

    void cancel() {
        if (this.search != null) {
            this.search.cancel(false);
            this.search = null;
        }
    }
}
