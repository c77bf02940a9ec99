package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * One client's calls of a method that goes on after its task on the lane. Calls with one key run one after another, in a
 * {@link Conversation}, and conversations run side by side. It is used on the lane, and its monitor guards the queues,
 * since a shutdown empties them off the lane.
 */
public final class OrderedCalls implements Listener.Starting, LaneRunner.Work {

    /** The key of the events that have none. */
    private static final Object NO_KEY = new Object();

    /** One key may have this fraction of a lane's limits, so that its flood leaves room for the others. */
    private static final int SHARES = 16;

    private final Map<Object, Conversation> open = new LinkedHashMap<>(2);

    private final LaneRunner runner;

    private final int capacity;

    private final long maxSize;

    private final Method method;

    private final @Nullable Keys keys;

    private final BiFunction<Delivery, String, Start> prepare;

    /**
     * Creates the calls of one method.
     *
     * @param keys {@code null} if all calls keep one order
     * @param prepare is asked when an event arrives, and returns what starts its call later
     */
    public OrderedCalls(
            LaneRunner runner,
            ServerSettings settings,
            Method method,
            @Nullable Keys keys,
            BiFunction<Delivery, String, Start> prepare) {
        this.runner = runner;
        this.capacity = settings.laneCapacity();
        this.maxSize = settings.maxLaneSize();
        this.method = method;
        this.keys = keys;
        this.prepare = prepare;
        runner.track(this);
    }

    @Override
    public Method method() {
        return this.method;
    }

    @Override
    public synchronized boolean isBusy() {
        return !this.open.isEmpty();
    }

    @Override
    public void handle(Delivery event, String topic) {
        Object key = keyOf(event, topic);
        if (key == null) {
            return;
        }
        Call call = new Call(event, topic, this.prepare.apply(event, topic));
        Conversation conversation = this.open.get(key);
        if (conversation != null) {
            conversation.add(call);
        } else if (this.open.size() < this.capacity) {
            conversation = new Conversation(key);
            synchronized (this) {
                this.open.put(key, conversation);
            }
            conversation.run(call);
        } else {
            refuse(
                    call,
                    () -> "%s is at its limit of %d open conversations (asobi.lanes.capacity)"
                            .formatted(ClassUtils.getQualifiedMethodName(this.method), this.capacity));
        }
    }

    /** Offers an event that may not start a call to the conversation that is open for its key, if there is one. */
    public void offerAnswer(Delivery event, String topic) {
        Object key;
        try {
            key = this.open.isEmpty() ? NO_KEY : keyOf(event, topic);
        } catch (RuntimeException hasNoKey) {
            // A listener's condition may be there to keep out just such events.
            return;
        }
        Conversation conversation = (key != NO_KEY) ? this.open.get(key) : null;
        if (conversation != null) {
            conversation.add(new Call(event, topic, null));
        }
    }

    /** Returns {@code null} for the client's own chat, which it would otherwise answer for ever. */
    private @Nullable Object keyOf(Delivery event, String topic) {
        if (this.keys == null) {
            return NO_KEY;
        }
        if (topic.equals(Topics.CHAT) && event.senderId().equals(event.client().playerId())) {
            return null;
        }
        return this.keys.covers(topic) ? Optional.ofNullable(this.keys.of(event, topic)) : NO_KEY;
    }

    private void refuse(Call call, Supplier<String> why) {
        if (call.event().isSheddable()) {
            this.runner.reportShed(1);
        } else {
            this.runner.reportFull(call.topic(), call.event().frame(), this.method, why);
        }
    }

    @Override
    public synchronized CompletableFuture<?> whenDone() {
        return CompletableFuture.allOf(this.open.values().stream()
                .map((conversation) -> conversation.ended)
                .toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void stop() {
        if (!this.runner.isCancelled()) {
            return;
        }
        List<Call> calls = new ArrayList<>();
        synchronized (this) {
            for (Conversation conversation : this.open.values()) {
                for (Call call = conversation.poll(); call != null; call = conversation.poll()) {
                    calls.add(call);
                }
            }
        }
        calls.forEach((call) -> this.runner.reportCancelled(call.event(), call.topic(), this.method));
    }

    /** The calls of one key: one that is running, and those that wait. */
    public final class Conversation {

        private final CompletableFuture<Void> ended = new CompletableFuture<>();

        private final Object key;

        private final Backlog<Call> waiting;

        private @Nullable CompletableFuture<Void> arrival;

        private Conversation(Object key) {
            this.key = key;
            int shares = (key != NO_KEY) ? SHARES : 1;
            this.waiting = new Backlog<>(
                    Math.max(1, OrderedCalls.this.capacity / shares),
                    OrderedCalls.this.maxSize / shares,
                    OrderedCalls.this.runner.heldEvents(),
                    (call) -> call.start() == null || call.event().isSheddable());
        }

        /** Says whether the events of a topic, as far as they have this key, come here. */
        public boolean hears(String topic) {
            return this.key != NO_KEY && OrderedCalls.this.keys != null && OrderedCalls.this.keys.covers(topic);
        }

        /** Uses up the oldest waiting event on a topic that a filter accepts. */
        public <T> Optional<T> take(Topics topics, Class<T> type, Predicate<? super T> filter) {
            List<Call> calls;
            synchronized (OrderedCalls.this) {
                calls = this.waiting.toList();
            }
            for (Call call : calls) {
                String topic = call.event().topicFor(topics);
                T payload = (topic != null) ? call.event().<T>require(type, topic) : null;
                if (payload != null && filter.test(payload) && remove(call)) {
                    return Optional.of(payload);
                }
            }
            return Optional.empty();
        }

        private boolean remove(Call call) {
            synchronized (OrderedCalls.this) {
                // A shutdown may have emptied the queue, and then it has reported the event.
                boolean isThere = !this.waiting.isEmpty();
                if (isThere) {
                    this.waiting.remove(call);
                }
                return isThere;
            }
        }

        /** Completes when another event has come. */
        public CompletableFuture<Void> nextArrival() {
            this.arrival = new CompletableFuture<>();
            return this.arrival;
        }

        private void add(Call call) {
            Backlog.Outcome outcome;
            synchronized (OrderedCalls.this) {
                Delivery event = call.event();
                outcome = this.waiting.offer(call, event.frame().heapSize(), (Backlog.State) event.view());
            }
            int shed = this.waiting.takeShed();
            if (call.start() != null && (call.event().isSheddable() || this.key == NO_KEY)) {
                OrderedCalls.this.runner.reportShed(shed);
            }
            if (outcome == Backlog.Outcome.FULL) {
                String whose = (this.key != NO_KEY)
                        ? " from one sender or key, which may take 1/" + SHARES + " of a lane,"
                        : "";
                String subject = "the calls that wait for "
                        + ClassUtils.getQualifiedMethodName(OrderedCalls.this.method) + whose + " are at their";
                refuse(call, this.waiting.whyFull(subject));
            }
            if (this.arrival != null) {
                this.arrival.complete(null);
            }
        }

        /** Runs a call and those behind it, up to one that has to wait. */
        private void run(@Nullable Call first) {
            for (Call call = first; call != null; call = next()) {
                CompletableFuture<?> done = Objects.requireNonNull(call.start()).start(this);
                if (!done.isDone()) {
                    done.whenCompleteAsync((value, failure) -> run(next()), OrderedCalls.this.runner.lane()::force);
                    return;
                }
            }
            synchronized (OrderedCalls.this) {
                OrderedCalls.this.open.remove(this.key);
            }
            this.ended.complete(null);
        }

        private @Nullable Call next() {
            stop();
            return poll();
        }

        /** Returns the next call to start, and forgets the answers before it that nobody has asked for. */
        private @Nullable Call poll() {
            synchronized (OrderedCalls.this) {
                Call call = this.waiting.poll();
                while (call != null && call.start() == null) {
                    call = this.waiting.poll();
                }
                return call;
            }
        }
    }

    /** Tells a listener's conversations apart. */
    public interface Keys {

        /** Says whether the listener hears a topic, and its events have keys. */
        boolean covers(String topic);

        @Nullable
        Object of(Delivery event, String topic);
    }

    /** Starts one call, which reports its own failure. */
    @FunctionalInterface
    public interface Start {

        /** Returns what completes when the call has ended. */
        CompletableFuture<?> start(Conversation conversation);
    }

    /** An event that waits. With no start, it can only be an answer. */
    private record Call(
            Delivery event, String topic, @Nullable Start start) {}
}
