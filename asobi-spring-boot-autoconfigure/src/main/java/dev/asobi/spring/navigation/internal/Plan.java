package dev.asobi.spring.navigation.internal;

import dev.asobi.spring.navigation.Point;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The corners of a path after its start, ending at its goal, or else the reason that there is none. */
public record Plan(List<Point> corners, @Nullable Failure failure) {

    static Plan of(List<Point> corners) {
        return new Plan(List.copyOf(corners), null);
    }

    static Plan failed(Failure failure) {
        return new Plan(List.of(), failure);
    }

    public boolean isFound() {
        return this.failure == null;
    }

    /** Returns the last corner of a path that was found. */
    public Point goal() {
        return this.corners.get(this.corners.size() - 1);
    }

    /** Returns the distance from the given start through all the corners. */
    public double lengthFrom(Point start) {
        double length = 0;
        Point last = start;
        for (Point corner : this.corners) {
            length += last.distanceTo(corner);
            last = corner;
        }
        return length;
    }

    /** Why there is no path. */
    public enum Failure {
        START_BLOCKED("the bot is inside a wall, off the map, or in a space too narrow for its radius"),
        GOAL_BLOCKED("the goal is inside a wall, off the map, or nearer to a wall than the bot's radius"),
        UNREACHABLE("no way to the goal is wide enough for the bot"),
        TOO_FAR("no way to the goal lies within an area of 2,048 by 2,048 cells");

        private final String description;

        Failure(String description) {
            this.description = description;
        }

        /** Returns the reason as a clause, for a log or the inspector. */
        public String description() {
            return this.description;
        }
    }
}
