package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchingQueueTests {

    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(3, 3, 0, TimeUnit.SECONDS, new BatchingQueue());

    @AfterEach
    void stop() throws InterruptedException {
        this.pool.shutdown();
        assertThat(this.pool.awaitTermination(10, TimeUnit.SECONDS)).isTrue();
    }

    /** Each round's tasks share one wake-up, and can finish only if every worker is woken. */
    @Test
    void noTaskWaitsBehindABlockedOneWhileAWorkerIsFree() throws Exception {
        Batch batch = new Batch();
        for (int round = 0; round < 300; round++) {
            CyclicBarrier together = new CyclicBarrier(3);
            Callable<Integer> meet = () -> together.await(10, TimeUnit.SECONDS);

            batch.open();
            List<Future<Integer>> meetings =
                    List.of(this.pool.submit(meet), this.pool.submit(meet), this.pool.submit(meet));
            batch.close();
            List<Integer> arrivals = new ArrayList<>();
            for (Future<Integer> arrival : meetings) {
                arrivals.add(arrival.get());
            }

            assertThat(arrivals).containsExactlyInAnyOrder(0, 1, 2);
        }
    }
}
