package dev.asobi.spring.routine.internal;

import dev.asobi.spring.navigation.Point;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The steps that the view does not show yet, from which follows where the next one will start. The length of a step is
 * learned from what the server made of the earlier ones.
 */
final class PendingSteps {

    /** How far from its expected end, in strides, a step may land and still be recognised. */
    private static final double MATCH_ERROR = 0.25;

    private static final int MAX_LOST = 4;

    /** The latest steps that were presumed lost since the player last moved. */
    private final Deque<Step> lost = new ArrayDeque<>(0);

    /** Oldest first. */
    private final Deque<Step> steps = new ArrayDeque<>(4);

    private @Nullable Point shown;

    /** The latest step that the view shows, which a coasting player is still taking. */
    private @Nullable Step current;

    /** Sums over recent steps of full length, in which the older count for less. */
    private double distance;

    private double count;

    private double longestShortStep;

    /** How many steps the server had applied at the last look, with no sign of them in the view. */
    private int overdue;

    /** How many of those were overdue at the look before that. */
    private int longOverdue;

    private int blockedSteps;

    private @Nullable Point blockedToward;

    void add(long sentAt, Point from, Point aim) {
        double length = from.distanceTo(aim);
        double scale = (length > 0) ? 1 / length : 0;
        this.steps.add(new Step(sentAt, aim, (aim.x() - from.x()) * scale, (aim.y() - from.y()) * scale, length));
    }

    /**
     * Forgets the steps that the view now shows. The position says best which those are, since an ack can be ahead of
     * the view and a match has none.
     *
     * @param appliedUntil when the latest step that the server should have applied was sent
     * @param coasts whether the player keeps moving between inputs, and so can be anywhere along a step
     */
    void settle(Point seen, long appliedUntil, boolean coasts) {
        Point before = (this.shown != null) ? this.shown : seen;
        this.shown = seen;
        int applied = 0;
        for (Step step : this.steps) {
            applied += (step.sentAt - appliedUntil <= 0) ? 1 : 0;
        }
        boolean hasMoved = !seen.equals(before);
        if (hasMoved && !this.lost.isEmpty()) {
            applied += coasts ? 0 : restoreLost(before, seen);
            this.lost.clear();
        }
        int visible = !hasMoved ? 0 : coasts ? applied : countShown(before, seen, applied);
        int missing = Math.max(0, applied - visible);
        int presumedLost = Math.min(missing, isStrideKnown() ? this.longOverdue : this.overdue);
        this.longOverdue = Math.max(0, Math.min(missing, this.overdue) - presumedLost);
        this.overdue = missing - presumedLost;
        remove(visible, seen.x() - before.x(), seen.y() - before.y(), coasts);
        if (hasMoved) {
            for (int i = 0; i < presumedLost; i++) {
                this.steps.remove();
            }
        } else if (presumedLost > 0) {
            this.steps.stream().limit(presumedLost).forEach(this.lost::add);
            while (this.lost.size() > MAX_LOST) {
                this.lost.remove();
            }
            remove(presumedLost, 0, 0, coasts);
        }
    }

    /** Takes back the steps that were presumed lost, if a move shows that they were only late, and returns how many. */
    private int restoreLost(Point from, Point to) {
        Deque<Step> all = new ArrayDeque<>(this.lost);
        all.addAll(this.steps);
        if (recognise(all, from, to) == 0) {
            return 0;
        }
        this.lost.descendingIterator().forEachRemaining(this.steps::push);
        return this.lost.size();
    }

    /** Returns how many steps a move shows, going by those that the server has applied if the position does not say. */
    private int countShown(Point from, Point to, int applied) {
        int recognised = recognise(this.steps, from, to);
        if (recognised > 0 || applied > 0 || this.steps.isEmpty()) {
            return (recognised > 0) ? recognised : applied;
        }
        // A short move is still a step, and corrects a stride that was taken to be too long.
        return (isStrideKnown() ? from.distanceTo(to) < stride() : this.steps.size() == 1) ? 1 : 0;
    }

    /** Returns how many of some steps lead from one position to the other, or 0 if no number does. */
    private int recognise(Deque<Step> steps, Point from, Point to) {
        double dx = to.x() - from.x();
        double dy = to.y() - from.y();
        int taken = 0;
        for (Step step : steps) {
            dx -= step.x * lengthOf(step);
            dy -= step.y * lengthOf(step);
            taken++;
            if (Math.sqrt(dx * dx + dy * dy) <= MATCH_ERROR * lengthOf(step)) {
                return taken;
            }
        }
        return 0;
    }

    /** Removes the oldest steps, and learns from the move that they made. */
    private void remove(int number, double dx, double dy, boolean coasts) {
        if (number == 0) {
            return;
        }
        Step first = this.steps.element();
        double headingX = 0;
        double headingY = 0;
        double expected = 0;
        double shortest = Double.MAX_VALUE;
        for (int i = 0; i < number; i++) {
            Step step = this.steps.remove();
            headingX += step.x;
            headingY += step.y;
            expected += lengthOf(step);
            shortest = Math.min(shortest, step.aimDistance);
            this.current = step;
        }
        double heading = Math.sqrt(headingX * headingX + headingY * headingY);
        double moved = Math.sqrt(dx * dx + dy * dy);
        double forward = (heading > 0) ? (dx * headingX + dy * headingY) / heading : 0;
        if (forward <= expected / 4 && moved <= expected && heading > number / 2.0) {
            this.blockedToward = (this.blockedSteps == 0) ? first.aim : this.blockedToward;
            this.blockedSteps += number;
            return;
        }
        this.blockedSteps = 0;
        // A move that a wall deflected, or that went round a corner, says nothing of the stride.
        if (forward > 0.99 * moved && heading > 0.99 * number) {
            learn(moved / number, number, shortest, coasts);
        }
    }

    private void learn(double length, int number, double aimDistance, boolean coasts) {
        if (Math.abs(length - aimDistance) <= aimDistance / 100 || aimDistance < stride()) {
            // The step ended where it was aimed, so the stride is only known to be no shorter.
            this.longestShortStep = Math.max(this.longestShortStep, length);
            if (!isStrideKnown() || length <= stride()) {
                return;
            }
        }
        double memory = coasts ? 0.8 : 0.25;
        // Bounded, since a push from behind looks like a long step.
        this.distance = this.distance * memory + number * (isStrideKnown() ? Math.min(length, 2 * stride()) : length);
        this.count = this.count * memory + number;
    }

    /** Returns where the player will be when the next input reaches the server. */
    Point expected(Point seen, boolean coasts) {
        double x = seen.x();
        double y = seen.y();
        for (Step step : this.steps) {
            double length = coasts ? stride() : lengthOf(step);
            x += step.x * length;
            y += step.y * length;
        }
        Step current = this.current;
        if (coasts && current != null) {
            x += current.x * stride() / 2;
            y += current.y * stride() / 2;
        }
        return new Point(x, y);
    }

    /** Notes that the player has come to rest, or that nobody has watched it for a while. */
    void rest(Point seen) {
        this.shown = seen;
        this.current = null;
        this.lost.clear();
        this.blockedSteps = 0;
    }

    /** Returns the aim of steps that got nowhere, once. A single one may only have been lost. */
    @Nullable
    Point takeBlockedAim() {
        if (this.blockedSteps < 2) {
            return null;
        }
        this.blockedSteps = 0;
        return this.blockedToward;
    }

    private double lengthOf(Step step) {
        return Math.min(stride(), step.aimDistance);
    }

    /** Says whether there is no telling where another step would start, since none has shown its length yet. */
    boolean awaitsStride() {
        return !isStrideKnown() && this.steps.size() > (this.lost.isEmpty() ? 0 : this.overdue);
    }

    boolean isStrideKnown() {
        return this.count > 0;
    }

    /** Returns the length of a full step, or 0 until one has been seen. */
    double stride() {
        return isStrideKnown() ? this.distance / this.count : 0;
    }

    /** Returns how far along its path to aim a step. Until the stride is known, it grows, so as to find that out. */
    double reach() {
        return isStrideKnown() ? stride() : 2 * this.longestShortStep;
    }

    boolean isEmpty() {
        return this.steps.isEmpty();
    }

    /** A step toward a point, in the direction of the unit vector {@code x}, {@code y}. */
    private record Step(long sentAt, Point aim, double x, double y, double aimDistance) {}
}
