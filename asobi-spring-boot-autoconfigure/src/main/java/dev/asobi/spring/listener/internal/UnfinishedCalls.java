package dev.asobi.spring.listener.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One client's calls of a method whose work goes on after it has returned. It bounds them, and reports how they end. */
final class UnfinishedCalls implements Listener.Starting {

    private final List<Call> calls = new CopyOnWriteArrayList<>();

    private final DefaultAsobiClient client;

    private final Method method;

    private final Invocation invocation;

    /** A coroutine would resume on the lane of a bot that is gone. Other work is left to finish. */
    private final boolean cancelsOnStop;

    UnfinishedCalls(Invocation invocation) {
        DefaultAsobiClient client = invocation.client();
        this.client = client;
        this.method = invocation.method();
        this.invocation = invocation;
        this.cancelsOnStop = invocation.signature().returnStyle() == ReturnStyle.SUSPENDS;
        client.runner().onDrain(this::drain);
    }

    @Override
    public Method method() {
        return this.method;
    }

    @Override
    public boolean isBusy() {
        return !this.calls.isEmpty();
    }

    @Override
    public void handle(Delivery event, String topic) throws Throwable {
        if (this.calls.size() >= this.client.settings().laneCapacity()) {
            drop(event, topic, this::whyFull);
            return;
        }
        HeapBudget.Account held = this.client.runner().heldEvents();
        if (isBusy() && held.isOverLimit()) {
            drop(event, topic, this.client.lane().budget()::whyFull);
            return;
        }
        long start = now();
        AsobiFrame frame = event.frame();
        CompletableFuture<?> result = this.invocation.begin(null, event, topic);
        if (result == null || (result.isDone() && !result.isCompletedExceptionally())) {
            end(topic, frame, null, start);
            return;
        }
        Call call = new Call(result, new CompletableFuture<>());
        this.calls.add(call);
        long bytes = event.frame().heapSize();
        held.add(bytes);
        result.whenCompleteAsync(
                (value, failure) -> {
                    this.calls.remove(call);
                    held.add(-bytes);
                    end(topic, frame, (failure != null) ? AuthFailures.unwrap(failure) : null, start);
                    call.reported().complete(null);
                },
                this.client.lane()::force);
        if (isCalledOff()) {
            result.cancel(false);
        }
    }

    private void drop(Delivery event, String topic, Supplier<String> why) {
        LaneRunner runner = this.client.runner();
        if (event.isSheddable()) {
            runner.reportShed();
            return;
        }
        runner.reportFull(topic, event.frame(), this.method, why);
    }

    private String whyFull() {
        return "%s has %d unfinished calls, which is the limit (asobi.lanes.capacity)"
                .formatted(
                        ClassUtils.getQualifiedMethodName(this.method),
                        this.client.settings().laneCapacity());
    }

    private void end(String topic, AsobiFrame frame, @Nullable Throwable failure, long start) {
        boolean calledOff = failure instanceof CancellationException && isCalledOff();
        this.client.runner().ran(topic, frame, this.method, calledOff ? null : failure, now() - start);
    }

    private boolean isCalledOff() {
        return this.cancelsOnStop && this.client.runner().isDraining();
    }

    private CompletableFuture<?> drain() {
        if (this.cancelsOnStop) {
            this.calls.forEach((call) -> call.result().cancel(false));
        }
        return this.client
                .lane()
                .last(() -> {})
                .thenCompose((emptied) -> CompletableFuture.allOf(
                        this.calls.stream().map(Call::reported).toArray(CompletableFuture<?>[]::new)));
    }

    private long now() {
        return this.client.environment().scheduler().nanoTime();
    }

    private record Call(CompletableFuture<?> result, CompletableFuture<Void> reported) {}
}
