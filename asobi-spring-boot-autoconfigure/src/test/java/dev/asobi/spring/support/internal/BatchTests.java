package dev.asobi.spring.support.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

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
