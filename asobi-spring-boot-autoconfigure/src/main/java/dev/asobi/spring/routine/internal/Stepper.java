package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.world.Prediction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Sends one client's steps, whichever routine takes them, and knows which of them the view does not show yet. */
final class Stepper implements SlowCalls.Code {

    /** How long a step is taken to be under way where there are no acks, as in a match. */
    private static final long ASSUMED_LAG = TimeUnit.MILLISECONDS.toNanos(250);

    /** Twice the outbox's window, so that walking leaves half of the frame limit to all else. */
    private static final long STEP_RATE_WINDOW = TimeUnit.MILLISECONDS.toNanos(2200);

    private static final long MIN_DELAY = TimeUnit.MILLISECONDS.toNanos(1);

    /** A step may wait this long, or a tenth of its interval, so that many bots' steps share a wake-up. */
    private static final long STEP_GRID = TimeUnit.MILLISECONDS.toNanos(10);

    /** When each step that is under way was sent, oldest first. */
    private final Deque<Long> pendingSteps = new ArrayDeque<>(4);

    /** The walks that have not ended, of which only the newest steps. */
    private final Deque<Object> walks = new ArrayDeque<>(1);

    private final DefaultAsobiClient client;

    private final Locomotion locomotion;

    private final SlowCalls slowCalls;

    private final long interval;

    private final long giveUpAfter;

    private final double tolerance;

    private long nextStepAt;

    private boolean isMoving;

    private int leaveCountAtStep;

    private double stride = Double.NaN;

    Stepper(DefaultAsobiClient client, Locomotion locomotion, SlowCalls slowCalls) {
        int frameLimit = client.framesPerSecond();
        this.client = client;
        this.locomotion = locomotion;
        this.slowCalls = slowCalls;
        this.interval = Math.max(
                positive("interval", locomotion.interval()), (frameLimit > 0) ? STEP_RATE_WINDOW / frameLimit : 0);
        this.giveUpAfter = positive("giveUpAfter", locomotion.giveUpAfter());
        this.tolerance = locomotion.tolerance();
        this.nextStepAt = now();
        Assert.state(this.tolerance > 0, () -> "A Locomotion's tolerance must be above 0, but is " + this.tolerance);
    }

    private static long positive(String name, Duration time) {
        long nanos = TimeUnit.NANOSECONDS.convert(time);
        Assert.state(nanos > 0, () -> "A Locomotion's %s must be above 0, but is %s".formatted(name, time));
        return nanos;
    }

    void acquire(Object walk) {
        this.walks.push(walk);
    }

    void release(Object walk) {
        this.walks.remove(walk);
    }

    boolean isHeldBy(Object walk) {
        return this.walks.peek() == walk;
    }

    /** Takes a step, unless the last was too recent. */
    void step(GameEntity self, double x, double y) {
        long now = now();
        if (now - this.nextStepAt >= 0) {
            Object input = this.slowCalls.call(this, () -> this.locomotion.step(self, x, y));
            Assert.state(input != null, "The Locomotion's step returned null");
            send(input);
            this.pendingSteps.add(now());
            this.isMoving = true;
            this.leaveCountAtStep = leaveCount();
            // By the clock, so that late timers do not slow the walk, but with no catching up after a pause.
            this.nextStepAt = ((now - this.nextStepAt < this.interval / 2) ? this.nextStepAt : now) + this.interval;
        }
    }

    /** Says whether the player keeps moving between inputs. */
    boolean needsStopping(GameEntity self) {
        return stopInput(self) != null;
    }

    private @Nullable Object stopInput(GameEntity self) {
        return this.slowCalls.<@Nullable Object>call(this, () -> this.locomotion.stop(self));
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
            if (this.nextStepAt == nextStepAt && this.leaveCountAtStep == leaveCount()) {
                send(input);
            }
        };
        stop.run();
        if (isInMatch()) {
            // A match applies one tick's inputs in reverse, so the last step may have undone that stop.
            this.client
                    .environment()
                    .scheduler()
                    .schedule(
                            () -> this.client.lane().force(stop), Math.max(0, nextStepAt + this.interval / 2 - now()));
        }
    }

    private void send(Object input) {
        if (isInMatch()) {
            this.client.match().input(input);
        } else {
            this.client.world().input(input);
        }
    }

    /** A walk that gives up throws nothing, so only this shows it at the endpoint. */
    void reportStuck(GameEntity self, double x, double y) {
        String problem = String.format(
                Locale.ROOT, "No progress from (%.0f, %.0f) toward (%.0f, %.0f)", self.x(), self.y(), x, y);
        this.client.runner().failures().add("walk", problem);
    }

    /** Sets a timer for when the next step is due. */
    void atNextStep(Runnable task) {
        long left = this.nextStepAt - now();
        this.client
                .lane()
                .timers()
                .schedule(
                        task,
                        Math.max(MIN_DELAY, (left > 0) ? left : this.interval),
                        Math.max(1, Math.min(STEP_GRID, this.interval / 10)));
    }

    /** Forgets the steps that the server has applied, and returns how many those were. */
    int settle() {
        if (this.pendingSteps.isEmpty()) {
            return 0;
        }
        long now = now();
        AsobiStatus status = this.client.status();
        long oldest = status.oldestInput().toNanos();
        boolean hasAcks = !isInMatch() && status.ackLag() != null && oldest < this.giveUpAfter;
        long lag = !hasAcks ? ASSUMED_LAG : (status.pendingInputs() > 0) ? oldest : -1;
        int before = this.pendingSteps.size();
        this.pendingSteps.removeIf((sentAt) -> now - sentAt > lag);
        return before - this.pendingSteps.size();
    }

    /** Learns from a step's length. The last step of a walk is short, so the longest counts for a while. */
    void recordStride(double stride) {
        this.stride = Double.isNaN(this.stride) ? stride : Math.max(stride, this.stride / 2);
    }

    /** Says whether one more step, on top of those under way, could carry the player further than a distance. */
    boolean couldOvershoot(double distance) {
        return !isSettled() && (Double.isNaN(this.stride) || distance < (this.pendingSteps.size() + 1) * this.stride);
    }

    boolean isSettled() {
        return this.pendingSteps.isEmpty();
    }

    Optional<GameEntity> predicted() {
        return isInMatch() ? Optional.empty() : this.client.prediction().flatMap(Prediction::self);
    }

    private boolean isInMatch() {
        return this.client.startedMatch() != null;
    }

    /** Returns a number that changes when the player leaves its place. */
    private int leaveCount() {
        return this.client.runner().play().leaveCount();
    }

    long now() {
        return this.client.environment().scheduler().nanoTime();
    }

    long giveUpAfter() {
        return this.giveUpAfter;
    }

    double tolerance() {
        return this.tolerance;
    }
}
