package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchTests {

    private final List<String> woken = new ArrayList<>();

    private final Runnable wakeLanes = () -> this.woken.add("lanes");

    private final Batch batch = new Batch();

    @Test
    void wakesAPoolOnceAtItsEnd() {
        this.batch.open();
        Batch.atEnd(this.wakeLanes);
        Batch.atEnd(this.wakeLanes);
        assertThat(this.woken).isEmpty();
        this.batch.close();
        assertThat(this.woken).containsExactly("lanes");
        Batch.atEnd(this.wakeLanes);
        assertThat(this.woken).containsExactly("lanes", "lanes");
    }

    /** After a stall, one round of reading can bring more frames than the lanes or the heap can hold. */
    @ParameterizedTest(name = "{0} lanes with {1} tasks each")
    @CsvSource({"1, 1000", "1000, 1", "40, 25"})
    void letsTheLanesRunBeforeABacklogBuildsUp(int lanes, int tasksEach) {
        Queue<Runnable> waiting = new ArrayDeque<>();
        Runnable runWaiting = () -> {
            while (!waiting.isEmpty()) {
                waiting.remove().run();
            }
        };
        Executor pool = (task) -> {
            waiting.add(task);
            Batch.atEnd(runWaiting);
        };
        AtomicInteger backlog = new AtomicInteger();
        int greatest = 0;
        this.batch.open();
        for (int index = 0; index < lanes; index++) {
            Lane lane = new Lane("bot-" + index, pool, 1024, Long.MAX_VALUE, new TestClock());
            for (int task = 0; task < tasksEach; task++) {
                greatest = Math.max(greatest, backlog.incrementAndGet());
                lane.offer(backlog::decrementAndGet);
            }
        }
        this.batch.close();
        assertThat(greatest).isEqualTo(64);
        assertThat(backlog).hasValue(0);
    }

    @Test
    void losesNoWakeUpOfASecondPool() {
        this.batch.open();
        Batch.atEnd(this.wakeLanes);
        Batch.atEnd(() -> this.woken.add("others"));
        this.batch.close();
        assertThat(this.woken).containsExactlyInAnyOrder("lanes", "others");
    }

    @Test
    void holdsBackNoOtherThread() {
        this.batch.open();
        CompletableFuture.runAsync(() -> Batch.atEnd(this.wakeLanes), (task) -> new Thread(task).start())
                .join();
        assertThat(this.woken).containsExactly("lanes");
        this.batch.close();
    }

    @Test
    void timersThatAreDueTogetherAreOneBatchEvenIfTheLastIsCancelled() throws Exception {
        CompletableFuture<List<String>> atWakeUp = new CompletableFuture<>();
        Runnable wake = () -> atWakeUp.complete(List.copyOf(this.woken));
        try (TimerThread timer = new TimerThread()) {
            timer.schedule(
                    () -> {
                        Batch.atEnd(wake);
                        timer.schedule(() -> this.woken.add("second"), 0);
                        Future<?> last = timer.schedule(() -> this.woken.add("cancelled"), 0);
                        last.cancel(false);
                    },
                    0);
            assertThat(atWakeUp.get(10, TimeUnit.SECONDS)).containsExactly("second");
        }
    }
}
