package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.LoadMonitor;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.logging.RecentFailures;
import io.micrometer.observation.Observation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the application's code on one client's lane, and reports what fails or does not fit. */
public final class LaneRunner {

    private static final String SHUTDOWN = "shutdown";

    private static final String SHED_WARNING =
            "The listeners of %s have fallen behind, so their oldest ticks, acks and states are skipped. The view stays exact";

    private static final int MAX_PENDING_REPORTS = 1024;

    private static final int MAX_PENDING_BYTES = 4 << 20;

    private final AtomicInteger pendingReports = new AtomicInteger();

    /** Of the dropped frames that those reports hold. */
    private final AtomicLong pendingBytes = new AtomicLong();

    private final PlayState play = new PlayState();

    private final AsobiClient client;

    private final ClientGroup group;

    private final ClientEnvironment environment;

    private final ServerRuntime runtime;

    private final Lane lane;

    private final HeapBudget.Account heldEvents;

    private final LoadMonitor monitor;

    private final RecentFailures failures;

    private volatile Phase phase = Phase.RUNNING;

    private volatile List<Work> work = List.of();

    /** The thread that is in a listener or a schedule. Guarded by this object, so that no interrupt reaches other code. */
    private @Nullable Thread listenerThread;

    public LaneRunner(AsobiClient client, ClientGroup group, ServerRuntime runtime, Lane lane, LoadMonitor monitor) {
        this.client = client;
        this.group = group;
        this.environment = runtime.environment();
        this.runtime = runtime;
        this.lane = lane;
        this.heldEvents = lane.budget().newAccount();
        this.monitor = monitor;
        this.failures = new RecentFailures(this.environment.scheduler());
    }

    public RecentFailures failures() {
        return this.failures;
    }

    public ClientGroup group() {
        return this.group;
    }

    public ServerRuntime runtime() {
        return this.runtime;
    }

    public Lane lane() {
        return this.lane;
    }

    /** Returns the account for events that have left the lane and still wait for the application. Used on the lane. */
    public HeapBudget.Account heldEvents() {
        return this.heldEvents;
    }

    /** Returns how many events wait on the lane, for a routine, or for a listener's result. */
    public int waitingEvents() {
        return this.lane.size() + this.heldEvents.items();
    }

    public PlayState play() {
        return this.play;
    }

    /** Takes events and runs schedules and routines again, after a drain. */
    public void resume() {
        setPhase(Phase.RUNNING);
    }

    private void setPhase(Phase phase) {
        synchronized (this) {
            if (phase == Phase.RUNNING || phase.compareTo(this.phase) > 0) {
                this.phase = phase;
            }
        }
        this.play.setStopping(isDraining());
    }

    public boolean isDraining() {
        return this.phase != Phase.RUNNING;
    }

    /** Says whether listeners' routines and coroutines are to be cancelled. */
    public boolean isStopped() {
        return this.phase.compareTo(Phase.STOPPED) >= 0;
    }

    public boolean isCancelled() {
        return this.phase == Phase.CANCELLED;
    }

    /** Adds work that outlives its task on the lane, so that a drain waits for it. */
    public synchronized void track(Work work) {
        this.work = Stream.concat(this.work.stream(), Stream.of(work)).toList();
    }

    /**
     * Takes no more events or scheduled runs, and ends the routines that run while the client is in play. It completes
     * once the queued events are handled, and the routines, futures and coroutines of listeners and schedules have ended.
     * It runs no user's code, so it can be called under a lock.
     */
    public CompletableFuture<Void> drain() {
        setPhase(Phase.DRAINING);
        return this.lane
                .last(() -> {})
                .thenCompose((emptied) -> CompletableFuture.allOf(
                        this.work.stream().map(Work::whenDone).toArray(CompletableFuture<?>[]::new)));
    }

    /** Drains a bot that leaves its fleet. Its routines and coroutines are cancelled, which is no failure. */
    public void stop() {
        setPhase(Phase.STOPPED);
        this.work.forEach(Work::stop);
    }

    /**
     * Cancels what a drain has not finished, and completes once the error handler has had each event that was not
     * handled. The queued ones are reported off the lane, which a listener may never give up.
     */
    public CompletableFuture<Void> cancel() {
        setPhase(Phase.CANCELLED);
        List<QueuedEvent> queued = this.lane.remove(QueuedEvent.class);
        this.lane.remove(Redelivery.class).forEach((kept) -> kept.done().completeExceptionally(closed()));
        synchronized (this) {
            if (this.listenerThread != null) {
                this.listenerThread.interrupt();
            }
        }
        return CompletableFuture.runAsync(
                        () -> {
                            this.work.forEach(Work::stop);
                            queued.forEach((event) -> reportCancelled(
                                    event.delivery(), event.delivery().frame().type(), null));
                        },
                        this.environment.workers().futures())
                .thenCompose((reported) -> drain());
    }

    /** Reports an event that a listener will never get, unless a later one of its kind would have made up for it. */
    public void reportCancelled(Delivery delivery, String topic, @Nullable Method method) {
        if (!delivery.isSheddable() && !topic.equals(Topics.SCHEDULED)) {
            report(topic, delivery.frame(), method, cancellation(topic, null));
        }
    }

    /** Returns the failure of work that {@link #cancel()} has ended. */
    public AsobiException cancellation(String topic, @Nullable Throwable cause) {
        return new AsobiException(
                SHUTDOWN,
                "The time to shut down ran out before %s had handled %s"
                        .formatted(this.client.name(), LogText.of(topic)),
                cause);
    }

    /** Returns an observation that has the client's tag and has not started. */
    public Observation newObservation(String name) {
        return Observation.createNotStarted(name, this.runtime.observations())
                .lowCardinalityKeyValue("client", this.group.name())
                .lowCardinalityKeyValues(this.group.meters().tags());
    }

    /** Queues a task that holds an event, and says whether it and all before it are still to run. */
    boolean offer(Delivery delivery, Runnable task) {
        Backlog.Outcome outcome = this.lane.offer(task, delivery.frame().heapSize(), (Backlog.State) delivery.view());
        if (outcome != Backlog.Outcome.QUEUED) {
            reportShed(this.lane.takeShed());
        }
        if (outcome == Backlog.Outcome.FULL) {
            reportFull(delivery.frame().type(), delivery.frame(), null, this.lane::whyFull);
        }
        return outcome == Backlog.Outcome.QUEUED;
    }

    /** Queues a task for a caller who still has the event, and so is told of a refusal in place of the error handler. */
    CompletableFuture<Void> submit(Delivery delivery, Runnable task) {
        if (this.play.isStandby()) {
            throw new AsobiException("standby", "Another process runs the listeners of " + this.client.name());
        }
        if (isDraining()) {
            throw closed();
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        Backlog.Outcome outcome = this.lane.offer(
                new Redelivery(task, done), delivery.frame().heapSize(), (Backlog.State) delivery.view());
        reportShed(this.lane.takeShed());
        if (outcome == Backlog.Outcome.FULL) {
            throw new AsobiException("lane_full", "The event was refused: " + this.lane.whyFull());
        }
        return done;
    }

    private AsobiException closed() {
        return new AsobiException("closed", this.client.name() + " takes no more events");
    }

    /** Reports that so many ticks, acks or states have made way for newer ones. */
    public void reportShed(int count) {
        for (int i = 0; i < count; i++) {
            this.group.meters().frameDropped(ClientEvents.DropReason.SHED);
            this.group.log().warnOnce("shed", () -> SHED_WARNING.formatted(this.client.name()));
        }
    }

    /** Reports that there was no room for an event. */
    public void reportFull(String topic, Frame frame, @Nullable Method method, Supplier<String> why) {
        this.group.meters().frameDropped(ClientEvents.DropReason.LANE_FULL);
        if (this.pendingReports.get() < MAX_PENDING_REPORTS) {
            this.pendingReports.incrementAndGet();
            long room = Math.min(MAX_PENDING_BYTES, this.lane.budget().share());
            Frame kept = (this.pendingBytes.get() < room) ? frame : null;
            long bytes = (kept != null) ? kept.heapSize() : 0;
            this.pendingBytes.addAndGet(bytes);
            this.environment.workers().futures().execute(() -> {
                report(
                        topic,
                        kept,
                        method,
                        new AsobiException("lane_full", "Dropped " + LogText.of(topic) + ": " + why.get()));
                this.pendingBytes.addAndGet(-bytes);
                this.pendingReports.decrementAndGet();
            });
        }
    }

    /** Runs a listener or a schedule. Called on the lane. */
    public void run(Listener.Handler handler, Delivery delivery, String topic) {
        if (!enterListener(topic)) {
            reportCancelled(delivery, topic, handler.method());
            return;
        }
        long start = this.environment.scheduler().nanoTime();
        Throwable failure = null;
        try {
            handler.handle(delivery, topic);
        } catch (Throwable ex) {
            failure = ex;
        }
        if (exitListener() && failure != null) {
            failure = cancellation(topic, failure);
        }
        if (failure != null || !(handler instanceof Listener.Starting)) {
            ran(
                    topic,
                    delivery.frame(),
                    handler.method(),
                    failure,
                    this.environment.scheduler().nanoTime() - start);
            this.play.mayHaveChanged();
        }
    }

    /** Says whether a listener may run. Those of the client's state always do, so that they hear it close. */
    private synchronized boolean enterListener(String topic) {
        this.listenerThread = isCancelled() ? null : Thread.currentThread();
        return !isCancelled() || topic.equals(Topics.STATE);
    }

    /** Says whether the listener was interrupted by {@link #cancel()}, and keeps that from the error handler. */
    private synchronized boolean exitListener() {
        boolean wasInterrupted = this.listenerThread != null && isCancelled();
        this.listenerThread = null;
        if (wasInterrupted) {
            Thread.interrupted();
        }
        return wasInterrupted;
    }

    /** Reports the end of a listener, a schedule or a routine. Called on the lane. */
    public void ran(
            String topic,
            @Nullable AsobiFrame frame,
            @Nullable Method method,
            @Nullable Throwable failure,
            long nanos) {
        if (failure != null) {
            report(topic, topic.equals(Topics.SCHEDULED) ? null : frame, method, failure);
        }
        this.group.meters().listenerRan(topic, failure == null, nanos);
    }

    /** Publishes an application event. Called on the lane. */
    void publish(AsobiStateEvent event) {
        try {
            this.runtime.publish(event);
        } catch (Throwable ex) {
            report(Topics.STATE, null, null, ex);
        }
    }

    private void report(String topic, @Nullable AsobiFrame frame, @Nullable Method method, Throwable failure) {
        this.failures.add(topic, failure);
        this.monitor.botFailed(topic, method, failure);
        try {
            AsobiErrorHandler handler = this.runtime.errorHandler();
            if (handler instanceof AsobiErrorHandler.Detailed detailed) {
                detailed.handle(new AsobiErrorHandler.Failure(this.client, topic, failure, frame, method));
            } else if (handler != null) {
                handler.handle(this.client, topic, failure);
            } else {
                reportUnhandled(
                        "listener " + topic + failure.getClass().getSimpleName(),
                        this.client.name() + " could not handle " + LogText.of(topic),
                        failure);
            }
        } catch (Throwable ex) {
            reportUnhandled("error handler", "The AsobiErrorHandler failed on " + LogText.of(failure), ex);
        }
    }

    private void reportUnhandled(String logKey, String message, Throwable failure) {
        // A test context is also stopped between test classes, and what that cancels must not fail the next.
        if (!(failure instanceof AsobiException cancelled && cancelled.code().equals(SHUTDOWN))) {
            this.runtime.reportUnhandled(this.runtime.logPrefix() + message, failure);
        }
        this.group.log().error(logKey, () -> message, failure);
    }

    /** The calls of one method that go on after their task on the lane. */
    public interface Work {

        /** Completes once the calls that it has taken have ended. Called on the lane. */
        CompletableFuture<?> whenDone();

        /** Cancels what the runner's phase no longer allows. Called on any thread. */
        void stop();
    }

    /** The task that gives an event to its listeners. */
    record QueuedEvent(Delivery delivery, Runnable listeners) implements Runnable {

        @Override
        public void run() {
            this.listeners.run();
        }
    }

    /** Each phase ends more than the one before it. */
    private enum Phase {
        RUNNING,
        DRAINING,
        STOPPED,
        CANCELLED
    }

    private record Redelivery(Runnable listeners, CompletableFuture<Void> done) implements Runnable {

        @Override
        public void run() {
            this.listeners.run();
            this.done.complete(null);
        }
    }
}
