package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.support.TestClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A load run waits ten times a second on the one future that would stop it. */
class SchedulerTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    @Test
    void aWaitThatTimesOutLeavesNoCallback() {
        assertThat(callbacksAfterWaits(new TestClock())).isZero();
    }

    @Test
    void norDoesOneInVirtualTime() {
        DefaultAsobiClient client = (DefaultAsobiClient) this.clients.ready();
        assertThat(callbacksAfterWaits(client.environment().scheduler())).isZero();
    }

    @Test
    void norDoesAListenersOwnTimedGetInVirtualTime() {
        DefaultAsobiClient client = (DefaultAsobiClient) this.clients.ready();
        CompletableFuture<Void> never = client.environment().newFuture();
        CompletableFuture<Void> waited = client.environment().newFuture();
        client.lane().execute(() -> {
            assertThat(never).failsWithin(Duration.ofSeconds(1));
            waited.complete(null);
        });
        Clients.result(waited);
        assertThat(never.getNumberOfDependents()).isZero();
    }

    @Test
    void aFutureThatFailedOrWasCancelledIsDone() {
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        cancelled.cancel(false);
        assertThat(new TestClock().awaitDone(cancelled, 1)).isTrue();
        assertThat(new TestClock().awaitDone(CompletableFuture.failedFuture(new IllegalStateException()), 1))
                .isTrue();
    }

    private static int callbacksAfterWaits(Scheduler scheduler) {
        CompletableFuture<Void> stop = scheduler.newFuture();
        for (int wait = 0; wait < 10; wait++) {
            assertThat(scheduler.awaitDone(stop, 1000)).isFalse();
        }
        return stop.getNumberOfDependents();
    }
}
