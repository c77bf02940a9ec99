package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The futures of {@link AsobiClient#next}. They bypass the lane, so that a listener can block on one. */
final class Waiters {

    private static final int MOST = 1024;

    private final Set<CompletableFuture<Heard>> waiting = new HashSet<>();

    private final Player player;

    Waiters(Player player) {
        this.player = player;
    }

    <T> CompletableFuture<T> next(String topic, Type payloadType) {
        CompletableFuture<Heard> heard = new CompletableFuture<>();
        Listener listener = new Listener(
                Topics.of(topic), (delivery, heardAs) -> heard.complete(new Heard(delivery, heardAs)), true);
        synchronized (this.player) {
            if (this.player.isClosed() || !this.player.client.hasSocket()) {
                heard.completeExceptionally(new AsobiConnectionException(
                        this.player.spec.name() + " will never have a socket", false, null));
            } else if (this.waiting.size() >= MOST) {
                heard.completeExceptionally(new AsobiException(
                        "too_many_requests",
                        "%s already waits for %d events, which is the limit".formatted(this.player.spec.name(), MOST)));
            } else {
                this.waiting.add(heard);
                this.player.dispatcher.add(listener);
                heard.whenComplete((event, failure) -> forget(heard, listener));
            }
        }
        CompletableFuture<T> next = this.player.requests.handOver(
                heard, (event) -> event.delivery().<T>require(payloadType, event.topic()));
        // A user's own timeout or cancellation ends the wait.
        next.whenComplete((value, failure) -> heard.cancel(false));
        return next;
    }

    private void forget(CompletableFuture<Heard> heard, Listener listener) {
        synchronized (this.player) {
            this.waiting.remove(heard);
            this.player.dispatcher.remove(listener);
        }
    }

    void failAll(AsobiException cause) {
        List.copyOf(this.waiting).forEach((heard) -> heard.completeExceptionally(cause));
    }

    private record Heard(Delivery delivery, String topic) {}
}
