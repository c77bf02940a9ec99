package dev.asobi.spring.test.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LoopTimersTests {

    private final EmbeddedChannel channel = new EmbeddedChannel();

    private long millis;

    private int ticks;

    @Test
    void aTicksOwnWorkDoesNotDelayTheNextAndMissedTicksAreNotMadeUp() {
        this.channel.freezeTime();
        Timers.Timer timer = new LoopTimers(this.channel.eventLoop()).every(50, () -> {
            this.ticks++;
            pass(20);
        });

        runUntil(1000);
        assertThat(this.ticks).isEqualTo(20);

        pass(5000);
        this.channel.runPendingTasks();
        assertThat(this.ticks).isEqualTo(21);

        timer.cancel();
        runUntil(7000);
        assertThat(this.ticks).isEqualTo(21);
    }

    private void runUntil(long end) {
        while (this.millis < end) {
            pass(1);
            this.channel.runPendingTasks();
        }
    }

    private void pass(long millis) {
        this.millis += millis;
        this.channel.advanceTimeBy(millis, TimeUnit.MILLISECONDS);
    }
}
