package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.navigation.internal.Plan;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.RunTimes;
import dev.asobi.spring.world.WorldView;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * One call of {@code moveTo} or another walk. It takes the steps toward a {@link Goal} on the lane, by a timer, while its
 * routine's thread sleeps. Closing it ends the walk.
 */
final class Walk implements Lane.Quick, AutoCloseable {

    final Route route;

    final Progress progress;

    /** Null unless the bot has a personal space. */
    final @Nullable Crowd crowd;

    private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();

    private final Starter starter;

    private final Routines routines;

    private final Stepper stepper;

    private final Goal goal;

    private final long timeout;

    private final long startedAt;

    /** The server's entity at the last step. */
    private @Nullable GameEntity last;

    /** Whether it waits to see where the steps under way leave it, having run into something. */
    private boolean isBlocked;

    /** Whether the player keeps moving between inputs. */
    private boolean coasts;

    private @Nullable String failure;

    private boolean isFault;

    Walk(Starter starter, Goal goal, long timeout) {
        this.starter = starter;
        this.routines = starter.routines;
        this.stepper = this.routines.stepper();
        this.goal = goal;
        this.timeout = timeout;
        this.startedAt = this.routines.now();
        ClientEnvironment environment = this.routines.client().environment();
        Navigator navigator = this.routines.currentNavigator();
        this.route = new Route(navigator, environment.workers().searches(), this.stepper.tolerance);
        this.progress = new Progress(this.stepper.tolerance, this.startedAt);
        double space = this.stepper.personalSpace;
        this.crowd = (space > 0) ? new Crowd(space, environment.random(), this.route, goal.entityId()) : null;
        this.stepper.acquire(this, starter instanceof ManualWalk);
    }

    /** Sets the timer for the next step. The future completes on the lane, and says whether the bot has arrived. */
    CompletableFuture<Boolean> scheduleStep() {
        Lane lane = this.routines.lane();
        this.stepper.atNextStep(() -> lane.force(this));
        CompletableFuture<?> search = this.route.search();
        if (search != null) {
            search.whenComplete((plan, failure) -> lane.force(this::stepAfterSearch));
        }
        return this.arrived;
    }

    /** Takes the step that waited for a search. Only the timer ends a walk, so that none is over in no time. */
    private void stepAfterSearch() {
        try {
            if (!this.arrived.isDone() && !this.starter.isOver() && this.route.search() != null) {
                advance(this.routines.view());
            }
        } catch (Throwable ex) {
            this.arrived.completeExceptionally(ex);
        }
    }

    @Override
    public boolean runQuickPart() {
        if (this.arrived.isDone()) {
            return true;
        }

        try {
            // A routine that is about to be cancelled takes no more steps.
            Status status = this.starter.isOver() ? Status.WALKING : advance(this.routines.view());
            if (status == Status.WALKING) {
                scheduleStep();
                this.routines.testConditions();
            } else {
                this.stepper.report((status == Status.ARRIVED) ? null : this.failure, this.isFault);
                this.arrived.complete(status == Status.ARRIVED);
            }
        } catch (Throwable ex) {
            this.arrived.completeExceptionally(ex);
        }
        return true;
    }

    @Override
    public RunTimes times() {
        return this.routines.times();
    }

    @Override
    public void stalled(Thread thread) {
        this.routines.stalled(thread);
    }

    /** Takes the step that is due, if any, and says whether the walk has ended. */
    Status advance(WorldView view) {
        long now = this.routines.now();
        Status status = this.goal.observe(this, view, now);
        if (status != Status.WALKING) {
            return status;
        }
        boolean isLate = now - this.startedAt >= this.timeout;
        GameEntity seen = view.self().orElse(null);
        if (!this.stepper.isHeldBy(this)) {
            this.last = null;
            this.progress.restart(now);
        } else if (seen != null) {
            status = advance(view, seen, now, !isLate && !isStuck(now));
        }
        if (status != Status.WALKING) {
            return status;
        }
        if (isStuck(now)) {
            this.isFault = true;
            this.failure = "No progress%s toward %s"
                    .formatted((seen != null) ? " from " + text(position(seen)) : "", this.goal);
            return Status.GAVE_UP;
        }
        return isLate ? miss("the time ran out") : Status.WALKING;
    }

    private Status advance(WorldView view, GameEntity seen, long now, boolean mayStep) {
        Assert.state(hasPosition(seen), "Cannot walk: the player's entity has no numbers in the fields x and y");
        GameEntity predicted = this.stepper.predicted().orElse(null);
        GameEntity self = (predicted != null) ? predicted : seen;
        Point position = position(seen);
        PendingSteps pending = this.stepper.pending;
        this.coasts = this.stepper.needsStopping(self);
        this.stepper.settle(position, this.coasts, this.last == null);
        this.last = seen;
        if (waitsAfterCollision(position, now)) {
            this.stepper.stop(seen);
            return Status.WALKING;
        }
        Point from = (predicted != null) ? position(predicted) : pending.expected(position, this.coasts);
        this.goal.updateRoute(this, from);
        boolean hasPath = this.route.update(from, now);
        boolean isAtEnd = hasPath && this.route.endsWithin(from, tolerance());
        Status status = this.goal.check(this, view, self, isAtEnd && isAtRest());
        Plan.Failure noPath = this.route.failure();
        if (status != Status.WALKING) {
            return status;
        }
        if (noPath != null && this.route.search() == null && this.goal.givesUp()) {
            return fail(noPath.description());
        }
        if (!hasPath) {
            this.progress.restart(now);
            this.stepper.stopIfLate(seen);
            return Status.WALKING;
        }
        this.progress.observe(position, this.route.corners(), now);
        if (isAtEnd || this.goal.isNearEnough(this, from)) {
            this.stepper.stop(seen);
        } else if (mayStep && this.stepper.isDue() && (this.coasts || predicted != null || !pending.awaitsStride())) {
            step(view, seen, self, from);
        }
        return Status.WALKING;
    }

    /** Teaches the map what stopped the player, and says whether the steps under way have yet to end. */
    private boolean waitsAfterCollision(Point position, long now) {
        Point toward = this.stepper.pending.takeBlockedAim();
        if (toward != null && !this.isBlocked && this.route.markBlocked(position, toward, now)) {
            this.isBlocked = true;
            this.progress.restart(now);
            this.progress.forgetSetbacks();
        }
        if (this.isBlocked && isAtRest()) {
            this.isBlocked = false;
            this.stepper.pending.rest(position);
        }
        return this.isBlocked;
    }

    private void step(WorldView view, GameEntity seen, GameEntity self, Point from) {
        PendingSteps pending = this.stepper.pending;
        Point aim = this.route.aim(from, pending.reach(), pending.isStrideKnown());
        if (this.crowd != null) {
            aim = this.crowd.steer(view, seen, from, aim, stride());
        }
        if (aim == null) {
            this.stepper.skip(seen);
        } else {
            boolean isShown = self.x() == from.x() && self.y() == from.y();
            this.stepper.step(isShown ? self : self.with("x", from.x()).with("y", from.y()), from, aim);
        }
    }

    private boolean isStuck(long now) {
        return this.goal.givesUp() && now - this.progress.madeAt() >= this.stepper.giveUpAfter;
    }

    /** Says whether the view shows all that the player has been told to do. */
    boolean isAtRest() {
        return this.stepper.pending.isEmpty();
    }

    /** Returns how near counts as being there. One that coasts cannot stop on a point. */
    double tolerance() {
        return Math.max(this.stepper.tolerance, this.coasts ? stride() * 0.75 : 0);
    }

    double stride() {
        return this.stepper.pending.stride();
    }

    <T> T call(SlowCalls.Code code, Supplier<T> call) {
        return this.routines.slowCalls().call(code, call);
    }

    /** Ends the walk for a reason that is part of any chase. */
    Status miss(String reason) {
        this.failure = "Did not reach " + this.goal + ": " + reason;
        return Status.GAVE_UP;
    }

    /** Ends the walk for a reason that the bot's failures should show. */
    Status fail(String reason) {
        this.isFault = true;
        return miss(reason);
    }

    @Override
    public void close() {
        this.arrived.complete(false);
        boolean wasWalking = this.stepper.isHeldBy(this);
        this.route.cancel();
        this.stepper.release(this);
        if (wasWalking && this.last != null) {
            this.stepper.stop(this.last);
        }
    }

    static void checkFinite(Point point) {
        Assert.isTrue(
                Double.isFinite(point.x()) && Double.isFinite(point.y()),
                () -> "Cannot move to (%s, %s)".formatted(point.x(), point.y()));
    }

    static boolean hasPosition(GameEntity entity) {
        return Double.isFinite(entity.x()) && Double.isFinite(entity.y());
    }

    static Point position(GameEntity entity) {
        return new Point(entity.x(), entity.y());
    }

    static String text(Point point) {
        return String.format(Locale.ROOT, "(%.0f, %.0f)", point.x(), point.y());
    }

    enum Status {
        WALKING,
        ARRIVED,
        GAVE_UP
    }
}
