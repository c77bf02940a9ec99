package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.world.Prediction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Sends one client's steps, whichever routine takes them, and knows which of them the view does not show yet. */
final class Stepper implements SlowCalls.Code {

    /** The bounds of how long a step is taken to be under way where there are no acks, as in a match. */
    private static final long MIN_LAG = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long MAX_LAG = TimeUnit.SECONDS.toNanos(1);

    /** Twice the outbox's window, so that walking leaves half of the frame limit to all else. */
    private static final long STEP_RATE_WINDOW = TimeUnit.MILLISECONDS.toNanos(2200);

    private static final long MIN_DELAY = TimeUnit.MILLISECONDS.toNanos(1);

    /** A step may wait this long, or a tenth of its interval, so that many bots' steps share a wake-up. */
    private static final long STEP_GRID = TimeUnit.MILLISECONDS.toNanos(10);

    final PendingSteps pending = new PendingSteps();

    /** The walks that have not ended, of which only the newest steps. */
    private final Deque<Walk> walks = new ArrayDeque<>(1);

    private final DefaultAsobiClient client;

    private final Locomotion locomotion;

    private final Routines routines;

    private final long interval;

    final long giveUpAfter;

    final double tolerance;

    final double personalSpace;

    private long nextStepAt;

    private boolean isMoving;

    private int leaveCountAtStep;

    /** How long the first step of a walk last took to show. */
    private long lag = MAX_LAG;

    /** Where the player stood when it set off, until the view shows it elsewhere. */
    private @Nullable Point restedAt;

    private long setOffAt;

    private volatile @Nullable Walk newest;

    private @Nullable Walk preferred;

    private volatile @Nullable String failure;

    Stepper(Routines routines, Locomotion locomotion) {
        int frameLimit = routines.client().framesPerSecond();
        this.client = routines.client();
        this.locomotion = locomotion;
        this.routines = routines;

        this.interval = Math.max(
                positive("interval", locomotion.interval()), (frameLimit > 0) ? STEP_RATE_WINDOW / frameLimit : 0);
        this.giveUpAfter = positive("giveUpAfter", locomotion.giveUpAfter());
        this.tolerance = locomotion.tolerance();
        this.personalSpace = locomotion.personalSpace();
        this.nextStepAt = this.routines.now();
        Assert.state(
                this.personalSpace >= 0 && Double.isFinite(this.personalSpace),
                () -> "A Locomotion's personalSpace must be 0 or more, but is " + this.personalSpace);
        Assert.state(this.tolerance > 0, () -> "A Locomotion's tolerance must be above 0, but is " + this.tolerance);
    }

    private static long positive(String name, Duration time) {
        long nanos = TimeUnit.NANOSECONDS.convert(time);
        Assert.state(nanos > 0, () -> "A Locomotion's %s must be above 0, but is %s".formatted(name, time));
        return nanos;
    }

    /**
     * Lets a new walk take the steps, unless a preferred one is under way.
     *
     * @param isPreferred whether it stays ahead of the walks that start later
     */
    void acquire(Walk walk, boolean isPreferred) {
        this.walks.push(walk);
        this.preferred = isPreferred ? walk : this.preferred;
        this.newest = (this.preferred != null) ? this.preferred : walk;
    }

    void release(Walk walk) {
        this.walks.remove(walk);
        this.preferred = (this.preferred != walk) ? this.preferred : null;
        this.newest = (this.preferred != null) ? this.preferred : this.walks.peek();
    }

    boolean isHeldBy(Walk walk) {
        return this.newest == walk;
    }

    boolean isDue() {
        return this.routines.now() - this.nextStepAt >= 0;
    }

    /** Takes a step, for a player that will be at {@code from} when the server gets it. */
    void step(GameEntity self, Point from, Point aim) {
        long now = this.routines.now();
        Object input = this.routines.slowCalls().call(this, () -> this.locomotion.step(self, aim.x(), aim.y()));
        Assert.state(input != null, "The Locomotion's step returned null");
        send(input);
        if (this.pending.isEmpty() && !this.isMoving) {
            this.restedAt = from;
            this.setOffAt = now;
        }
        this.pending.add(this.routines.now(), from, aim);
        this.isMoving = true;
        this.leaveCountAtStep = this.routines.play().leaveCount();
        passInterval(now);
    }

    /** Stands still for the time of a step. */
    void skip(GameEntity self) {
        passInterval(this.routines.now());
        stop(self);
    }

    private void passInterval(long now) {
        // By the clock, so that late timers do not slow the walk, but with no catching up after a pause.
        this.nextStepAt = ((now - this.nextStepAt < this.interval / 2) ? this.nextStepAt : now) + this.interval;
    }

    /** Stops a player that has coasted on for a step's time with no path. */
    void stopIfLate(GameEntity self) {
        if (this.routines.now() - this.nextStepAt > this.interval / 2) {
            stop(self);
        }
    }

    /** Says whether the player keeps moving between inputs. */
    boolean needsStopping(GameEntity self) {
        return stopInput(self) != null;
    }

    private @Nullable Object stopInput(GameEntity self) {
        return this.routines.slowCalls().<@Nullable Object>call(this, () -> this.locomotion.stop(self));
    }

    @Override
    public String describe() {
        return "The Locomotion " + this.locomotion.getClass().getName();
    }

    /** Sends the game's input for stopping, if it has one and a step has been taken since the last. */
    void stop(GameEntity self) {
        Object input = this.isMoving ? stopInput(self) : null;
        this.isMoving = false;
        if (input == null) {
            return;
        }
        long nextStepAt = this.nextStepAt;
        Runnable stop = () -> {
            if (this.nextStepAt == nextStepAt
                    && this.leaveCountAtStep == this.routines.play().leaveCount()) {
                send(input);
            }
        };
        stop.run();
        this.pending.add(this.routines.now(), Walk.position(self), Walk.position(self));
        if (isInMatch()) {
            // A match applies one tick's inputs in reverse, so the last step may have undone that stop.
            long delay = Math.max(0, nextStepAt + this.interval / 2 - this.routines.now());
            this.client
                    .environment()
                    .scheduler()
                    .schedule(() -> this.client.lane().force(stop), delay);
        }
    }

    private void send(Object input) {
        if (isInMatch()) {
            this.client.match().input(input);
        } else {
            this.client.world().input(input);
        }
    }

    /**
     * Records how a walk ended. One that gives up throws nothing, so only this shows it at the endpoint.
     *
     * @param failure why it did not arrive, or {@code null} if it did
     * @param isFault whether that belongs among the client's failures
     */
    void report(@Nullable String failure, boolean isFault) {
        this.failure = failure;
        if (failure != null && isFault) {
            this.client.runner().failures().add("walk", failure);
        }
    }

    /** Returns the current path and the last failure. Safe on any thread. */
    WalkReport report(@Nullable Navigator navigator) {
        Walk walk = this.newest;
        return new WalkReport(navigator, (walk != null) ? walk.route.corners() : List.of(), this.failure);
    }

    /** Sets a timer for when the next step is due. */
    void atNextStep(Runnable task) {
        long left = this.nextStepAt - this.routines.now();
        long grid = Math.max(1, Math.min(STEP_GRID, this.interval / 10));
        this.client.lane().timers().schedule(task, Math.max(MIN_DELAY, (left > 0) ? left : this.interval), grid);
    }

    /**
     * Forgets the steps that the server has applied.
     *
     * @param isFirstLook whether nobody has watched the player until now
     */
    void settle(Point seen, boolean coasts, boolean isFirstLook) {
        long now = this.routines.now();
        if (this.restedAt != null && !seen.equals(this.restedAt) && !isFirstLook) {
            this.lag = Math.min(MAX_LAG, now - this.setOffAt);
            this.restedAt = null;
        }
        if (this.pending.isEmpty()) {
            this.restedAt = null;
            this.pending.settle(seen, now, coasts);
            if (isFirstLook) {
                this.pending.rest(seen);
            }
            return;
        }
        this.pending.settle(seen, now - this.client.withInputs((inputs) -> timeToApply(inputs, now, coasts)), coasts);
    }

    /** Returns how old a step must be for the server to have applied it. */
    private long timeToApply(Inputs inputs, long now, boolean coasts) {
        long oldest = inputs.oldestAge(now);
        Duration ackLag = inputs.lastLag();
        if (isInMatch() || ackLag == null || oldest >= this.giveUpAfter) {
            return coasts ? this.lag - this.interval / 2 : Math.max(MIN_LAG, this.lag + this.interval);
        }
        // The oldest input's age is understated while the client is testing whose numbers the acks carry.
        return (inputs.pending(now) > 0) ? Math.max(oldest + 1, ackLag.toNanos() * 3 / 4) : 0;
    }

    Optional<GameEntity> predicted() {
        return isInMatch()
                ? Optional.empty()
                : this.client.withInputs(Inputs::prediction).flatMap(Prediction::self);
    }

    private boolean isInMatch() {
        return this.client.startedMatch() != null;
    }
}
