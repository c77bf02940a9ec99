package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.Futures;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One client's calls of a method whose work goes on after it has returned. It bounds them, and reports how they end. */
final class UnfinishedCalls implements Listener.Starting, LaneRunner.Work {

    /** Changed on the lane, and guarded by this object because the timer and the shutdown read it. */
    private final Backlog<Call> calls;

    private final DefaultAsobiClient client;

    private final Invocation invocation;

    /** A coroutine would resume on the lane of a bot that is gone. Other work is left to finish, until a shutdown runs out of time. */
    private final boolean cancelsOnStop;

    UnfinishedCalls(Invocation invocation) {
        DefaultAsobiClient client = invocation.client();
        this.client = client;

        this.invocation = invocation;
        // A call that has begun is never shed.
        this.calls = new Backlog<>(
                client.settings().laneCapacity(),
                Long.MAX_VALUE,
                client.runner().heldEvents(),
                (call) -> false);
        this.cancelsOnStop = invocation.target().returnStyle == ReturnStyle.SUSPENDS;
        client.runner().track(this);
    }

    @Override
    public Method method() {
        return this.invocation.method();
    }

    @Override
    public synchronized boolean isBusy() {
        return !this.calls.isEmpty();
    }

    @Override
    public void handle(Delivery event, String topic) throws Throwable {
        if (this.calls.hasRoom()) {
            start(event, topic);
        } else if (event.isSheddable()) {
            this.client.runner().reportShed(1);
        } else {
            String subject = "the unfinished calls of " + ClassUtils.getQualifiedMethodName(method()) + " are at their";
            this.client.runner().reportFull(topic, event.frame(), method(), this.calls.whyFull(subject));
        }
    }

    /** Returns a handler under which calls with one key wait for each other. */
    OrderedCalls inOrder(OrderedCalls.Keys keys) {
        return new OrderedCalls(
                this.client.runner(), this.client.settings(), method(), keys, (event, topic) -> (conversation) -> {
                    long start = now();
                    try {
                        return start(event, topic);
                    } catch (Throwable ex) {
                        end(topic, event.frame(), ex, start);
                        return CompletableFuture.completedFuture(null);
                    }
                });
    }

    /** Calls the method, and completes when the end of its work has been reported. */
    private CompletableFuture<?> start(Delivery event, String topic) throws Throwable {
        long start = now();
        AsobiFrame frame = event.frame();
        CompletableFuture<?> result = this.invocation.begin(null, event, topic);
        if (result == null || (result.isDone() && !result.isCompletedExceptionally())) {
            end(topic, frame, null, start);
            return CompletableFuture.completedFuture(null);
        }
        Call call = new Call(result, new CompletableFuture<>());
        synchronized (this) {
            this.calls.add(call, event.frame().heapSize());
        }
        result.whenCompleteAsync(
                (value, failure) -> {
                    synchronized (this) {
                        this.calls.remove(call);
                    }
                    end(topic, frame, (failure != null) ? Futures.unwrap(failure) : null, start);
                    call.reported().complete(null);
                },
                this.client.lane()::force);
        if (isCancelledByStop()) {
            result.cancel(false);
        }
        return call.reported();
    }

    private synchronized List<Call> calls() {
        return this.calls.toList();
    }

    private void end(String topic, AsobiFrame frame, @Nullable Throwable failure, long start) {
        boolean cancelledByStop = failure instanceof CancellationException && isCancelledByStop();
        LaneRunner runner = this.client.runner();
        if (cancelledByStop) {
            failure = runner.isCancelled() ? runner.cancellation(topic, null) : null;
        }
        runner.ran(topic, frame, method(), failure, now() - start);
    }

    private boolean isCancelledByStop() {
        return this.cancelsOnStop
                ? this.client.runner().isStopped()
                : this.client.runner().isCancelled();
    }

    @Override
    public CompletableFuture<?> whenDone() {
        return CompletableFuture.allOf(calls().stream().map(Call::reported).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void stop() {
        if (isCancelledByStop()) {
            calls().forEach((call) -> call.result().cancel(true));
        }
    }

    private long now() {
        return this.client.environment().scheduler().nanoTime();
    }

    private record Call(CompletableFuture<?> result, CompletableFuture<Void> reported) {}
}
