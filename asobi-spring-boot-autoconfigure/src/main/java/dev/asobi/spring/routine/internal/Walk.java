package dev.asobi.spring.routine.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.WorldView;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** One {@code moveTo} or {@code follow}: decides at each step whether to go on, and whether the bot has arrived. */
final class Walk implements AutoCloseable {

    /** An entity that crosses a border can be in no zone for a moment. */
    private static final long TARGET_GONE_AFTER = TimeUnit.SECONDS.toNanos(1);

    private final Stepper stepper;

    private final @Nullable String targetId;

    private final double within;

    private final long timeout;

    private final long startedAt;

    /** Where to go, which is {@code NaN} until the target has been seen. */
    private double x = Double.NaN;

    private double y = Double.NaN;

    private long targetSeenAt;

    /** The server's entity at the last step, when steps last settled, and when it last made progress. */
    private @Nullable GameEntity last;

    private @Nullable GameEntity settled;

    private @Nullable GameEntity furthest;

    private long progressAt;

    private Walk(Stepper stepper, @Nullable String targetId, double within, long timeout) {
        this.stepper = stepper;
        this.targetId = targetId;
        this.within = within;
        this.timeout = timeout;
        this.startedAt = stepper.now();
        this.progressAt = this.startedAt;
        stepper.acquire(this);
    }

    static Walk to(Stepper stepper, double x, double y) {
        Walk walk = new Walk(stepper, null, stepper.tolerance(), Long.MAX_VALUE);
        walk.x = x;
        walk.y = y;
        return walk;
    }

    static Walk following(Stepper stepper, String targetId, double within, long timeout) {
        return new Walk(stepper, targetId, Math.max(within, stepper.tolerance()), timeout);
    }

    Status advance(WorldView view) {
        long now = this.stepper.now();
        boolean isTargetInView = findTarget(view, now);
        if (!isTargetInView && (Double.isNaN(this.x) || now - this.targetSeenAt >= TARGET_GONE_AFTER)) {
            return Status.GAVE_UP;
        }
        boolean isLate = now - this.startedAt >= this.timeout;
        if (!this.stepper.isHeldBy(this)) {
            this.furthest = null;
            this.settled = null;
            this.last = null;
            this.progressAt = now;
            return isLate ? Status.GAVE_UP : Status.WALKING;
        }
        GameEntity seen = view.self().orElse(null);
        double moved = (seen != null) ? observe(seen, now) : 0;
        boolean isStuck = now - this.progressAt >= this.stepper.giveUpAfter();
        boolean givesUp = isLate || isStuck;
        if (seen != null) {
            GameEntity predicted = this.stepper.predicted().orElse(null);
            GameEntity self = (predicted != null) ? predicted : seen;
            boolean coasts = this.stepper.needsStopping(self);
            // One that coasts cannot stop on a point, so it is there when it is about to pass.
            boolean isNear = distance(self) <= Math.max(this.within, coasts ? moved : 0);
            if (isNear && isTargetInView && (coasts || this.targetId != null || this.stepper.isSettled())) {
                return Status.ARRIVED;
            }
            if (!isNear && !givesUp && (coasts || predicted != null || !this.stepper.couldOvershoot(distance(self)))) {
                this.stepper.step(self, this.x, this.y);
            }
            if (isStuck) {
                this.stepper.reportStuck(seen, this.x, this.y);
            }
        }
        return givesUp ? Status.GAVE_UP : Status.WALKING;
    }

    private boolean findTarget(WorldView view, long now) {
        if (this.targetId == null) {
            return true;
        }
        GameEntity target = view.get(this.targetId).filter(Walk::hasPosition).orElse(null);
        if (target != null) {
            this.x = target.x();
            this.y = target.y();
            this.targetSeenAt = now;
        }
        return target != null;
    }

    /** Notes where the server has the player, and returns how far that is from where it had it at the last step. */
    private double observe(GameEntity seen, long now) {
        Assert.state(hasPosition(seen), "Cannot walk: the player's entity has no numbers in the fields x and y");
        int steps = this.stepper.settle();
        if (steps > 0 && this.settled != null && this.settled.distanceTo(seen) > 0) {
            this.stepper.recordStride(this.settled.distanceTo(seen) / steps);
        }
        this.settled = (steps > 0 || this.settled == null) ? seen : this.settled;
        // Nearer than it would be had it stood still, so that a target which runs away is no lack of progress.
        if (this.furthest == null || distance(seen) < distance(this.furthest) - this.stepper.tolerance() / 10) {
            this.furthest = seen;
            this.progressAt = now;
        }
        double moved = (this.last != null) ? this.last.distanceTo(seen) : 0;
        this.last = seen;
        return moved;
    }

    private static boolean hasPosition(GameEntity entity) {
        return Double.isFinite(entity.x()) && Double.isFinite(entity.y());
    }

    private double distance(GameEntity from) {
        return Math.hypot(this.x - from.x(), this.y - from.y());
    }

    @Override
    public void close() {
        boolean wasWalking = this.stepper.isHeldBy(this);
        this.stepper.release(this);
        if (wasWalking && this.last != null) {
            this.stepper.stop(this.last);
        }
    }

    enum Status {
        WALKING,
        ARRIVED,
        GAVE_UP
    }
}
