package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls.Conversation;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import dev.asobi.spring.support.internal.concurrent.Workers;
import dev.asobi.spring.world.WorldView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;

/**
 * One run of a routine. Only code that has the lane touches its fields. A parked thread keeps its whole stack on the
 * heap, so the way from {@link #run} to {@link #park} is kept short.
 */
final class RunningRoutine implements Routine, Runnable, SlowCalls.Code {

    private static final long FOREVER = Long.MAX_VALUE;

    private static final long MIN_WAIT = TimeUnit.MILLISECONDS.toNanos(1);

    /** A longer delay could overflow a timer, and so counts as no limit. */
    private static final long MAX_WAIT = Long.MAX_VALUE / 4;

    /** After so many waits in a row that were over at once, each is throttled, or a loop of them would hold the lane. */
    private static final int MAX_INSTANT_WAITS = 32;

    private static final long THROTTLED_WAIT = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MAX_IGNORED_CANCELLATIONS = 1000;

    private final Routines routines;

    private final Starter starter;

    private final @Nullable Delivery event;

    private final String topic;

    final RoutineThread thread;

    /** Of each {@code unless} that the routine is in, outermost first. An {@code until} is one around a sleep. */
    private final List<Condition> conditions = new ArrayList<>(0);

    private @Nullable CompletableFuture<Void> turn;

    private @Nullable WorldView view;

    private @Nullable Future<?> timer;

    /** Whether the routine's own code had set the thread's interrupt flag, which it gets back after the wait. */
    private boolean wasInterrupted;

    /** An interrupt of a parked routine cancels it. Set and read by the routine's thread alone. */
    private boolean isInterruptedWhileParked;

    private boolean isCancelled;

    private boolean isInCondition;

    private boolean isAwaitingAnswer;

    /** Whether a wait for an answer has ended because another process has the client. */
    private boolean isHandedOver;

    /** Whether a condition has been decided since the routine parked. */
    private boolean isConditionDecided;

    private int instantWaits;

    /** How many waits in a row have thrown a {@link Cancellation}. */
    private int cancellations;

    RunningRoutine(Routines routines, Starter starter, @Nullable Delivery event, String topic) {
        this.routines = routines;
        this.starter = starter;
        this.event = event;
        this.topic = topic;
        this.thread = new RoutineThread(environment(), routines.lane());
    }

    /** Runs the routine up to its first wait. Called on the lane. */
    void start() {
        try {
            this.thread.start(this);
        } catch (RejectedExecutionException ex) {
            end(noThread(ex), 0);
        }
    }

    private static AsobiException noThread(RejectedExecutionException cause) {
        return new AsobiException(
                "too_many_routines",
                "All %d threads for routines are in use. Java 21 and later have no such limit"
                        .formatted(Workers.MAX_ROUTINE_THREADS),
                cause);
    }

    @Override
    public void run() {
        Throwable failure = null;
        try {
            takeLane();
            this.starter.body.run(this, this.event, this.topic);
        } catch (Throwable ex) {
            failure = ex;
        }
        exit(failure);
    }

    private void exit(@Nullable Throwable failure) {
        try {
            if (this.isCancelled && Cancellation.isCauseOf(failure)) {
                LaneRunner runner = this.routines.runner();
                failure = (this.event != null && runner.isCancelled()) ? runner.cancellation(this.topic, null) : null;
            }
            end(failure, this.thread.heldFor());
        } finally {
            MDC.clear();
            this.thread.exit();
        }
    }

    private void end(@Nullable Throwable failure, long heldFor) {
        this.routines
                .runner()
                .ran(
                        this.topic,
                        (this.event != null) ? this.event.frame() : null,
                        this.starter.body.method(),
                        failure,
                        heldFor);
        this.starter.ended(failure);
        this.routines.scheduleReconcile();
    }

    /** Resumes the parked routine if it is cancelled, or if one of its conditions is met. Called on the lane. */
    void reconcile() {
        CompletableFuture<Void> turn = this.turn;
        if (turn != null && isDue()) {
            this.thread.resume(turn);
        }
    }

    /** Tests the conditions, and says whether the routine is parked and has to be resumed. Called on the lane. */
    boolean isDue() {
        if (this.turn == null || this.starter.isOver()) {
            return this.turn != null;
        }
        this.isConditionDecided = this.isConditionDecided || decidesAny();
        return this.isConditionDecided
                || (this.isAwaitingAnswer && this.routines.play().isStandby());
    }

    private boolean test(Condition condition) {
        WorldView view = view();
        return this.routines.slowCalls().call(this, () -> condition.isDecidedBy(view));
    }

    @Override
    public String describe() {
        return "A condition of the routine " + this.starter.name;
    }

    private boolean decidesAny() {
        this.view = hasConditions() ? this.routines.view() : null;
        for (Condition condition : this.conditions) {
            if (test(condition)) {
                return true;
            }
        }
        this.view = null;
        return false;
    }

    boolean hasConditions() {
        return !this.conditions.isEmpty();
    }

    @Override
    public WorldView view() {
        if (this.view == null && this.thread.isCurrent()) {
            this.view = this.routines.view();
        }
        return Objects.requireNonNullElseGet(this.view, this.routines::view);
    }

    @Override
    public void sleep(Duration time) {
        beginWait();
        park(null, nanos(time));
    }

    @Override
    public void until(Predicate<? super WorldView> condition) {
        until(condition, Duration.ofNanos(FOREVER));
    }

    @Override
    public boolean until(Predicate<? super WorldView> test, Duration timeout) {
        return !unless(test, () -> park(null, nanos(timeout)));
    }

    @Override
    public boolean unless(Predicate<? super WorldView> test, Runnable steps) {
        Condition condition = begin(test);
        if (!condition.isDecided()) {
            this.conditions.add(condition);
            try {
                steps.run();
            } catch (Cancellation ex) {
                rethrowUnlessDueTo(condition, ex);
            } finally {
                this.conditions.remove(condition);
            }
        }
        return !condition.wasMet();
    }

    /** Makes a condition, and tests it for the first time. */
    private Condition begin(Predicate<? super WorldView> test) {
        beginWait();
        if (this.instantWaits >= MAX_INSTANT_WAITS) {
            park(null, THROTTLED_WAIT);
            this.instantWaits = MAX_INSTANT_WAITS;
        } else {
            this.instantWaits++;
        }
        Condition condition = new Condition(test);
        this.isInCondition = true;
        test(condition);
        this.isInCondition = false;
        return condition;
    }

    /** Lets a cancellation go on unless this condition, and nothing further out, is its cause. */
    private void rethrowUnlessDueTo(Condition condition, Cancellation cancellation) {
        if (this.isCancelled || firstDecided() != condition) {
            throw cancellation;
        }
    }

    private @Nullable Condition firstDecided() {
        for (Condition condition : this.conditions) {
            if (condition.isDecided()) {
                return condition;
            }
        }
        return null;
    }

    @Override
    public <T> T next(String topic, Class<T> payloadType) {
        return nextEvent(topic, payloadType, null, FOREVER).orElseThrow();
    }

    @Override
    public <T> Optional<T> next(String topic, Class<T> payloadType, Duration timeout) {
        return nextEvent(topic, payloadType, null, nanos(timeout));
    }

    @Override
    public <T> Optional<T> next(String topic, Class<T> payloadType, Predicate<? super T> filter, Duration timeout) {
        return nextEvent(topic, payloadType, filter, nanos(timeout));
    }

    private <T> Optional<T> nextEvent(String topic, Class<T> type, @Nullable Predicate<? super T> filter, long nanos) {
        beginWait();
        Conversation conversation = (this.starter instanceof CallStarter call) ? call.conversation : null;
        if (conversation != null && conversation.hears(topic)) {
            return nextAnswer(conversation, Topics.of(topic), type, (filter != null) ? filter : (any) -> true, nanos);
        }
        CompletableFuture<T> event = this.routines.client().next(topic, type, filter);
        try {
            park(event, nanos);
            return event.isDone() ? Optional.of(resultOf(event)) : Optional.empty();
        } finally {
            event.cancel(false);
        }
    }

    /** An answer is taken only while the routine runs, so that no cancellation can lose one. */
    private <T> Optional<T> nextAnswer(
            Conversation conversation, Topics topics, Class<T> type, Predicate<? super T> filter, long nanos) {
        long start = this.routines.now();
        while (true) {
            Optional<T> answer;
            this.isInCondition = true;
            try {
                answer = conversation.take(topics, type, filter);
            } finally {
                this.isInCondition = false;
            }
            long left = nanos - (this.routines.now() - start);
            if (answer.isPresent() || left <= 0) {
                return answer;
            }
            if (this.routines.play().isStandby()) {
                // The answer goes to another process. The routine may close the conversation, but not wait in it again.
                this.isCancelled |= this.isHandedOver || nanos >= MAX_WAIT;
                this.isHandedOver = true;
                throwIfCancelled();
                return answer;
            }
            this.isAwaitingAnswer = true;
            park(conversation.nextArrival(), left);
        }
    }

    @Override
    public <T extends @Nullable Object> T await(CompletionStage<T> future) {
        beginWait();
        // A minimal stage would keep the copy that toCompletableFuture() makes for each wait.
        CompletableFuture<T> awaited =
                (future instanceof CompletableFuture<T> same) ? same : future.toCompletableFuture();
        park(awaited, FOREVER);
        return resultOf(awaited.toCompletableFuture());
    }

    @Override
    public <T extends @Nullable Object> T call(Callable<T> work) {
        beginWait();
        CompletableFuture<T> result = new CompletableFuture<>();
        Map<String, String> context = MDC.getCopyOfContextMap();
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            try {
                MDC.setContextMap((context != null) ? context : Map.of());
                RequestedRoutines.ENCLOSING_CALL.set(result);
                return result.complete(work.call());
            } catch (Throwable ex) {
                return result.completeExceptionally(ex);
            } finally {
                RequestedRoutines.ENCLOSING_CALL.remove();
                MDC.clear();
            }
        });
        try {
            // Not on the pool for HTTP calls, which a fleet's slow work would use up.
            environment().workers().routines().execute(CallerContext.carry(task));
        } catch (RejectedExecutionException ex) {
            throw noThread(ex);
        }
        try {
            park(result, FOREVER);
            return resultOf(result);
        } finally {
            task.cancel(result.cancel(false));
        }
    }

    @SuppressWarnings("NullAway")
    private static <T extends @Nullable Object> T resultOf(CompletableFuture<T> done) {
        try {
            return done.getNow(null);
        } catch (CompletionException ex) {
            ReflectionUtils.rethrowRuntimeException((ex.getCause() != null) ? ex.getCause() : ex);
            throw ex;
        }
    }

    @Override
    public boolean moveTo(double x, double y) {
        return moveAlong(List.of(new Point(x, y)));
    }

    @Override
    public boolean moveAlong(List<Point> points) {
        points.forEach(Walk::checkFinite);
        return walk(new Goal.Along(List.copyOf(points)), FOREVER);
    }

    @Override
    public boolean follow(String entityId, double within, Duration timeout) {
        Assert.isTrue(within >= 0, () -> "Cannot follow to within " + within);
        return walk(new Goal.Following(entityId, within), nanos(timeout));
    }

    @Override
    public boolean flee(String entityId, double distance, Duration timeout) {
        Assert.isTrue(distance >= 0 && Double.isFinite(distance), () -> "Cannot flee to a distance of " + distance);
        return walk(new Goal.Fleeing(entityId, distance), nanos(timeout));
    }

    @Override
    public void keepAt(Function<? super WorldView, Optional<Point>> point) {
        walk(new Goal.KeepingAt(point), FOREVER);
    }

    private boolean walk(Goal goal, long timeout) {
        beginWait();
        try (Walk walk = new Walk(this.starter, goal, timeout)) {
            // No walk ends at its first step, or a loop around one that is over at once would never give up the lane.
            this.isInCondition = true;
            try {
                walk.advance(view());
            } finally {
                this.isInCondition = false;
            }
            CompletableFuture<Boolean> arrived = walk.scheduleStep();
            park(arrived, FOREVER);
            return resultOf(arrived);
        }
    }

    private static long nanos(Duration time) {
        return Math.max(MIN_WAIT, TimeUnit.NANOSECONDS.convert(time));
    }

    private void beginWait() {
        Assert.state(
                this.thread.isCurrent() && !this.isInCondition,
                "A Routine can wait only in the method that it was given to: not in a condition, in the work of call(),"
                        + " on another thread, or after the method has returned");
        throwIfCancelled();
    }

    /** Gives the lane up until a future is done, the time is over, a condition is decided or the routine is cancelled. */
    private void park(@Nullable CompletableFuture<?> future, long nanos) {
        CompletableFuture<Void> turn = beginParking(future, nanos);
        while (!RoutineThread.awaitUnlessInterrupted(turn)) {
            this.isInterruptedWhileParked = true;
            this.thread.wake(turn);
        }
        endParking();
    }

    private CompletableFuture<Void> beginParking(@Nullable CompletableFuture<?> future, long nanos) {
        RoutineThread thread = this.thread;
        CompletableFuture<Void> turn = environment().newFuture();
        this.turn = turn;
        this.view = null;
        this.instantWaits = 0;
        this.wasInterrupted = Thread.interrupted();
        this.isInCondition = true;
        this.routines.testConditions();
        this.isInCondition = false;
        if (future != null) {
            // Unlike a plain callback, anyOf is taken off a long-lived future when the wait ends.
            CompletableFuture.anyOf(future, turn).whenComplete((value, failure) -> {
                if (!turn.isDone()) {
                    thread.wake(turn);
                }
            });
        }
        this.timer = (nanos < MAX_WAIT) ? environment().scheduler().schedule(() -> thread.wake(turn), nanos) : null;
        // A context that holds only the client's name is cheaper to make again than to keep.
        if (this.routines.client().lane().isOwnLogContext()) {
            MDC.clear();
        }
        thread.leave();
        return turn;
    }

    private void endParking() {
        takeLane();
        this.turn = null;
        this.isConditionDecided = false;
        this.isAwaitingAnswer = false;
        this.isCancelled |= this.isInterruptedWhileParked;
        if (this.timer != null) {
            this.timer.cancel(false);
            this.timer = null;
        }
        if (this.wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        throwIfCancelled();
    }

    private void takeLane() {
        this.thread.enter();
        this.routines.client().lane().putLogContext();
    }

    private void throwIfCancelled() {
        this.isCancelled |= this.starter.isOver();
        if (this.isCancelled || firstDecided() != null) {
            if (++this.cancellations > MAX_IGNORED_CANCELLATIONS) {
                abandon();
            }
            throw new Cancellation();
        }
        this.cancellations = 0;
    }

    /** A loop that swallows its cancellation would hold the lane for ever. So its thread is parked for good. */
    private void abandon() {
        end(
                new IllegalStateException(
                        "The routine %s keeps catching its cancellation, so it is stopped where it is. Catch Exception, not Throwable"
                                .formatted(this.starter.name)),
                this.thread.heldFor());
        this.thread.exit();
        CompletableFuture<Void> never = environment().newFuture();
        while (!never.isDone()) {
            RoutineThread.awaitUnlessInterrupted(never);
        }
    }

    private ClientEnvironment environment() {
        return this.routines.client().environment();
    }
}
