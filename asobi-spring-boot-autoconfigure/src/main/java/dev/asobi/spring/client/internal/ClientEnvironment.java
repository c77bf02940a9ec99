package dev.asobi.spring.client.internal;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import dev.asobi.spring.support.internal.concurrent.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.web.socket.client.WebSocketClient;

/**
 * All that clients take from the world outside: time, threads, randomness and the network. Nothing else may be a source of
 * these, so that a test can replace them all.
 *
 * @param random safe to share between threads
 */
public record ClientEnvironment(
        Scheduler scheduler,
        Workers workers,
        RandomGenerator random,
        WebSocketClient sockets,
        ClientHttpRequestFactory http) {

    /** Returns the machine's own clock and random numbers. */
    public static ClientEnvironment system(
            SystemThreads threads, WebSocketClient sockets, ClientHttpRequestFactory http) {
        return new ClientEnvironment(
                threads.timer(),
                threads.workers(),
                () -> ThreadLocalRandom.current().nextLong(),
                sockets,
                http);
    }

    /** Returns a future to hand to a user, who may block on it. */
    public <T> CompletableFuture<T> newFuture() {
        return this.scheduler.newFuture();
    }
}
