package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The futures of {@link AsobiClient#next}. They bypass the lane, so that a listener can block on one. */
public final class Waiters {

    static final int MAX_WAITERS = 1024;

    private final Map<CompletableFuture<Heard>, Waiter> waiting = new LinkedHashMap<>(2);

    Waiters() {}

    /** Adds a waiter, and says whether there was room. One that is completed from outside gives up its room. */
    boolean add(CompletableFuture<Heard> heard, Topics topics, Consumer<Heard> offer) {
        this.waiting.keySet().removeIf(CompletableFuture::isDone);
        return this.waiting.size() < MAX_WAITERS && this.waiting.put(heard, new Waiter(topics, offer)) == null;
    }

    boolean anyHears(Predicate<Topics> test) {
        return !this.waiting.isEmpty()
                && this.waiting.values().stream().map(Waiter::topics).anyMatch(test);
    }

    void offer(Delivery delivery) {
        if (!this.waiting.isEmpty()) {
            this.waiting.entrySet().removeIf((waiter) -> {
                String topic = delivery.topicFor(waiter.getValue().topics());
                if (topic != null && !waiter.getKey().isDone()) {
                    waiter.getValue().offer().accept(new Heard(delivery, topic));
                }
                return waiter.getKey().isDone();
            });
        }
    }

    void failAll(AsobiException cause) {
        this.waiting.keySet().forEach((heard) -> heard.completeExceptionally(cause));
        this.waiting.clear();
    }

    private record Waiter(Topics topics, Consumer<Heard> offer) {}

    /** An event, and the topic under which it was awaited. */
    public record Heard(Delivery delivery, String topic) {}
}
