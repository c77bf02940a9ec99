package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ElasticPoolTests implements Timers {

    private final Queue<Runnable> checks = new ConcurrentLinkedQueue<>();

    @Test
    void growsWhileATaskBlocksAndThenStopsChecking() {
        CompletableFuture<Void> second = new CompletableFuture<>();
        try (ElasticPool pool = new ElasticPool("test-", 1, 2, this)) {
            assertThat(this.checks).isEmpty();
            pool.execute(second::join);
            pool.execute(() -> second.complete(null));

            await().until(() -> {
                for (int check = 0; check < 100 && !this.checks.isEmpty(); check++) {
                    this.checks.remove().run();
                }
                return this.checks.isEmpty();
            });
            await().until(second::isDone);
        }
    }

    @Override
    public long nanoTime() {
        return 0;
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        this.checks.add(task);
        return new CompletableFuture<>();
    }
}
