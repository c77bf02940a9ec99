package dev.asobi.spring.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.internal.concurrent.LoopThread;
import io.netty.channel.nio.NioIoHandler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class SocketLoopTests {

    /** Otherwise an overloaded loop takes steps faster than it writes them, and the writes fill the heap. */
    @Test
    void aRoundWritesAllThatItQueuedBeforeTheNextRoundQueuesMore() {
        SocketLoop loop = new SocketLoop(null, (task) -> new Thread(task).start(), NioIoHandler.newFactory());
        AtomicInteger written = new AtomicInteger();
        CompletableFuture<Integer> writtenByNextRound = new CompletableFuture<>();
        Runnable round = () -> {
            loop.execute(() -> onLoopTimer(() -> writtenByNextRound.complete(written.get())));
            for (int i = 0; i < 300; i++) {
                loop.execute(() -> {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
                    written.incrementAndGet();
                });
            }
        };
        try {
            loop.execute(() -> onLoopTimer(round));
            assertThat(writtenByNextRound)
                    .succeedsWithin(Duration.ofSeconds(30))
                    .isEqualTo(300);
        } finally {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        }
    }

    private static void onLoopTimer(Runnable task) {
        ((LoopThread) Thread.currentThread()).timers().schedule(task, 0);
    }
}
