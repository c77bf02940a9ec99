package dev.asobi.spring.test.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SimulationTests {

    @AutoClose
    private final Simulation simulation = new Simulation(Duration.ofSeconds(30));

    private final List<String> log = new ArrayList<>();

    @Test
    void tasksRunByTimeThenInTheOrderGiven() throws InterruptedException {
        this.simulation.schedule(() -> note("late"), 21);
        this.simulation.schedule(() -> this.simulation.execute(() -> note("handed on")), 20);
        this.simulation.schedule(() -> note("last"), 20);
        this.simulation.schedule(() -> note("cancelled"), 10).cancel(false);
        this.simulation.schedule(() -> note("first"), 10);
        this.simulation.sleep(20);
        assertThat(this.log).containsExactly("first at 10", "last at 20", "handed on at 20");
    }

    @Test
    void aTaskThatBlocksFirstCanGoOnFirst() throws InterruptedException {
        for (long wait : new long[] {10, 30, 20}) {
            this.simulation.execute(() -> note(this.simulation
                    .<String>newFuture()
                    .completeOnTimeout("woke", wait, TimeUnit.NANOSECONDS)
                    .join()));
        }
        this.simulation.sleep(100);
        assertThat(this.log).containsExactly("woke at 10", "woke at 20", "woke at 30");
    }

    @Test
    void aWaitFromOutsideMovesTimeAsFarAsItMust() {
        CompletableFuture<String> future = this.simulation.newFuture();
        this.simulation.schedule(() -> future.complete("done"), 50);
        assertThatThrownBy(() -> future.get(30, TimeUnit.NANOSECONDS)).isInstanceOf(TimeoutException.class);
        note("gave up");
        note(future.thenApplyAsync(String::strip).join());
        assertThat(this.log).containsExactly("gave up at 30", "done at 50");
    }

    @Test
    void aWaitThatCanNeverEndFails() {
        assertThatIllegalStateException()
                .isThrownBy(this.simulation.newFuture()::join)
                .withMessageContaining("10 minutes of virtual time");
    }

    @Test
    void workThatNeverLetsTimePassFails() {
        CompletableFuture<Void> stop = new CompletableFuture<>();
        spin(stop);
        assertThatIllegalStateException()
                .isThrownBy(() -> this.simulation.sleep(1))
                .withMessageContaining("at one instant");
        stop.complete(null);
    }

    @Test
    void closingEndsTheThreadsOfBlockedTasks() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        this.simulation.execute(() -> {
            threads.add(Thread.currentThread());
            try {
                this.simulation.sleep(Long.MAX_VALUE);
            } catch (InterruptedException ex) {
                note("interrupted");
            }
        });
        this.simulation.sleep(5);
        this.simulation.close();
        threads.get(0).join(30_000);
        assertThat(this.log).containsExactly("interrupted at 5");
        assertThat(threads.get(0).isAlive()).isFalse();
    }

    private void spin(CompletableFuture<Void> stop) {
        if (!stop.isDone()) {
            this.simulation.execute(() -> spin(stop));
        }
    }

    private void note(String what) {
        this.log.add(what + " at " + this.simulation.nanoTime());
    }
}
