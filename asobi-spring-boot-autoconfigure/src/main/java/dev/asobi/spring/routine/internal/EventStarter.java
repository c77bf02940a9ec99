package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a listener's or a schedule's calls as routines, one after another, each until the client leaves its place. */
final class EventStarter extends Starter implements Listener.Starting {

    private final Backlog<Call> backlog;

    /** The client's leave count as of the running call's event. The call is cancelled when that changes. */
    private int leaveCount;

    EventStarter(Routines routines, String name, RoutineBody body) {
        super(routines, name, body);
        this.backlog = new Backlog<>(
                routines.client().settings().laneCapacity(),
                routines.client().settings().maxLaneSize(),
                routines.runner().heldEvents(),
                (call) -> call.event().isSheddable());
    }

    @Override
    public boolean isBusy() {
        return running() != null;
    }

    @Override
    public void handle(Delivery event, String topic) {
        Call call = new Call(event, topic, this.routines.leaveCountOnLane());
        LaneRunner runner = this.routines.runner();
        Backlog.Outcome outcome = this.backlog.offer(call, event.frame().heapSize(), (Backlog.State) event.view());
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
        while (running() == null && !this.backlog.isEmpty()) {
            Call call = Objects.requireNonNull(this.backlog.poll());
            this.leaveCount = call.leaveCount();
            start(call.event(), call.topic());
        }
    }

    @Override
    boolean isOver() {
        return this.routines.play().leaveCount() != this.leaveCount
                || this.routines.play().isStopping();
    }

    private record Call(Delivery event, String topic, int leaveCount) {}
}
