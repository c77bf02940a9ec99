package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The futures of {@link AsobiClient#next}. They bypass the lane, so that a listener can block on one. */
public final class Waiters {

    static final int MAX_WAITERS = 1024;

    private final List<Waiter> waiting = new ArrayList<>(0);

    Waiters() {}

    /** Adds a waiter, and says whether there was room. One that is completed from outside gives up its room. */
    boolean add(CompletableFuture<Heard> heard, Topics topics, Consumer<Heard> offer) {
        this.waiting.removeIf((waiter) -> waiter.heard.isDone());
        return this.waiting.size() < MAX_WAITERS && this.waiting.add(new Waiter(heard, topics, offer));
    }

    boolean anyHears(Predicate<Topics> test) {
        return !this.waiting.isEmpty()
                && this.waiting.stream().map(Waiter::topics).anyMatch(test);
    }

    void offer(Delivery delivery) {
        if (!this.waiting.isEmpty()) {
            this.waiting.removeIf((waiter) -> {
                String topic = delivery.topicFor(waiter.topics);
                if (topic != null && !waiter.heard.isDone()) {
                    waiter.offer.accept(new Heard(delivery, topic));
                }
                return waiter.heard.isDone();
            });
        }
    }

    void failAll(AsobiException cause) {
        this.waiting.forEach((waiter) -> waiter.heard.completeExceptionally(cause));
        this.waiting.clear();
    }

    private record Waiter(CompletableFuture<Heard> heard, Topics topics, Consumer<Heard> offer) {}

    /** An event, and the topic under which it was awaited. */
    public record Heard(Delivery delivery, String topic) {}
}
