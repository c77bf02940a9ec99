package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a listener's or a schedule's calls as routines, one after another, each until the client leaves its place. */
final class EventStarter extends Starter implements Listener.Starting, LaneRunner.Work {

    /** Guarded by this object, since a shutdown empties it off the lane. */
    private final Backlog<Call> backlog;

    /** The client's leave count as of the running call's event. The call is cancelled when that changes. */
    private int leaveCount;

    private @Nullable CompletableFuture<Void> done;

    EventStarter(Routines routines, String name, RoutineBody body) {
        super(routines, name, body);
        this.backlog = new Backlog<>(
                routines.client().settings().laneCapacity(),
                routines.client().settings().maxLaneSize(),
                routines.runner().heldEvents(),
                (call) -> call.event().isSheddable());
        routines.runner().track(this);
    }

    @Override
    public boolean isBusy() {
        return running() != null;
    }

    @Override
    public void handle(Delivery event, String topic) {
        Call call = new Call(event, topic, this.routines.leaveCountOnLane());
        LaneRunner runner = this.routines.runner();
        Backlog.Outcome outcome;
        synchronized (this) {
            outcome = this.backlog.offer(call, event.frame().heapSize(), (Backlog.State) event.view());
        }
        runner.reportShed(this.backlog.takeShed());
        if (outcome == Backlog.Outcome.FULL) {
            String subject = "the calls that wait for the routine " + name() + " are at their";
            runner.reportFull(topic, event.frame(), method(), this.backlog.whyFull(subject));
        }
        startIfDue();
    }

    @Override
    public @Nullable Method method() {
        return body().method();
    }

    @Override
    void startIfDue() {
        stop();
        while (running() == null) {
            Call call = poll();
            if (call == null) {
                if (this.done != null) {
                    this.done.complete(null);
                    this.done = null;
                }
                return;
            }
            this.leaveCount = call.leaveCount();
            start(call.event(), call.topic());
        }
    }

    private synchronized @Nullable Call poll() {
        return this.backlog.poll();
    }

    @Override
    public CompletableFuture<?> whenDone() {
        if (this.done == null) {
            this.done = new CompletableFuture<>();
        }
        this.routines.scheduleReconcile();
        return this.done;
    }

    @Override
    public void stop() {
        LaneRunner runner = this.routines.runner();
        if (runner.isCancelled()) {
            for (Call call = poll(); call != null; call = poll()) {
                runner.reportCancelled(call.event(), call.topic(), method());
            }
        }
    }

    @Override
    boolean isOver() {
        return this.routines.play().leaveCount() != this.leaveCount
                || this.routines.play().isClosed()
                || this.routines.runner().isStopped();
    }

    private record Call(Delivery event, String topic, int leaveCount) {}
}
