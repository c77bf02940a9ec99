package dev.asobi.spring.routine.internal;

import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a walk that is getting somewhere from one that is stuck. */
final class Progress {

    /** A game that throws the player back each time that it gets somewhere has put a wall there. */
    private static final int MAX_SETBACKS = 5;

    private final double tolerance;

    /** Where the player was when it last made progress, or was thrown back to. */
    private @Nullable Point baseline;

    private long madeAt;

    private boolean isAdvancing;

    /** The least that was left of the path at any setback, and how many setbacks have come since. */
    private double leastLeft = Double.MAX_VALUE;

    private int setbacks;

    Progress(double tolerance, long now) {
        this.tolerance = tolerance;
        this.madeAt = now;
    }

    /** Notes where the server has the player, which is heading for the first of some corners. */
    void observe(Point seen, List<Point> corners, long now) {
        Point baseline = this.baseline;
        if (baseline == null) {
            this.baseline = seen;
            return;
        }
        // Against where it would be had it stood still, so that a target which runs away is no lack of progress.
        double gain = baseline.distanceTo(corners.get(0)) - seen.distanceTo(corners.get(0));
        if (gain > this.tolerance / 10) {
            this.baseline = seen;
            this.madeAt = now;
            this.isAdvancing = true;
        } else if (gain < -this.tolerance) {
            if (this.isAdvancing) {
                double left = new Plan(corners, null).lengthFrom(baseline);
                this.setbacks = (left < this.leastLeft - this.tolerance) ? 0 : this.setbacks + 1;
                this.leastLeft = Math.min(this.leastLeft, left);
                this.isAdvancing = false;
            }
            this.baseline = (this.setbacks < MAX_SETBACKS) ? seen : baseline;
        }
    }

    /** Notes that the path has changed for a good reason, so that what was left of the old one is no measure. */
    void forgetSetbacks() {
        this.leastLeft = Double.MAX_VALUE;
        this.setbacks = 0;
    }

    /** Starts the time again, since the player has had a reason to stand still. */
    void restart(long now) {
        this.baseline = null;
        this.madeAt = now;
    }

    long madeAt() {
        return this.madeAt;
    }
}
