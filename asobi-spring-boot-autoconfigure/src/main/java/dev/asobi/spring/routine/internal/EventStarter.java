package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.support.internal.concurrent.Lane;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a listener's or a schedule's calls as routines, one after another, each until the client leaves its place. */
final class EventStarter extends Starter implements Listener.Starting {

    private final Deque<Call> backlog = new ArrayDeque<>(0);

    private long backlogBytes;

    private int leaveCount;

    EventStarter(Routines routines, String name, RoutineBody body) {
        super(routines, name, body);
    }

    @Override
    public boolean isBusy() {
        return running() != null;
    }

    @Override
    public void handle(Delivery event, String topic) {
        Call last = this.backlog.peekLast();
        long bytes = event.frame().heapSize()
                + ((last != null) ? ((Lane.State) last.event().view()).bytesNotIn((Lane.State) event.view()) : 0);
        this.backlog.add(new Call(event, topic, this.routines.leaveCountOnLane(), bytes));
        account(bytes);
        shrink();
        startIfDue();
    }

    @Override
    public @Nullable Method method() {
        return body().method();
    }

    /** Keeps to a lane's limits, in a lane's way. */
    private void shrink() {
        ServerSettings limits = this.routines.client().settings();
        LaneRunner runner = this.routines.runner();
        while (this.backlog.size() > 1
                && (exceeds(limits) || runner.heldEvents().isOverLimit())) {
            Supplier<String> why =
                    exceeds(limits) ? () -> whyFull(limits) : runner.lane().budget()::whyFull;
            Call dropped = this.backlog.stream()
                    .filter((call) -> call.event().isSheddable())
                    .findFirst()
                    .orElseGet(this.backlog::getLast);
            this.backlog.removeIf((call) -> call == dropped);
            account(-dropped.bytes());
            if (dropped.event().isSheddable()) {
                runner.reportShed();
            } else {
                runner.reportFull(dropped.topic(), dropped.event().frame(), method(), why);
            }
        }
    }

    private boolean exceeds(ServerSettings limits) {
        return this.backlog.size() > limits.laneCapacity() || this.backlogBytes > limits.maxLaneSize();
    }

    private void account(long bytes) {
        this.backlogBytes += bytes;
        this.routines.runner().heldEvents().add(bytes);
    }

    private String whyFull(ServerSettings limits) {
        return String.format(
                Locale.ROOT,
                "the calls that wait for the routine %s are at their limit of %d (asobi.lanes.capacity) or of %,d bytes (asobi.lanes.max-size)",
                name(),
                limits.laneCapacity(),
                limits.maxLaneSize());
    }

    @Override
    void startIfDue() {
        while (running() == null && !this.backlog.isEmpty()) {
            Call call = this.backlog.remove();
            account(-call.bytes());
            this.leaveCount = call.leaveCount();
            start(call.event(), call.topic());
        }
    }

    @Override
    boolean isOver() {
        return this.routines.play().leaveCount() != this.leaveCount
                || this.routines.play().isStopping();
    }

    private record Call(Delivery event, String topic, int leaveCount, long bytes) {}
}
