package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.support.internal.Lane;
import dev.asobi.spring.support.internal.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A client's repeating tasks. They hold timers only while the client is started. */
final class Schedules {

    private static final String TOPIC = "scheduled";

    private final List<Beat> beats = new ArrayList<>(0);

    private final Player player;

    Schedules(Player player) {
        this.player = player;
    }

    void add(Duration first, Duration period, Listener.Handler task) {
        Beat beat = new Beat(first, period, task);
        synchronized (this.player) {
            this.beats.add(beat);
            if (this.player.isStarted()) {
                beat.start();
            }
        }
    }

    void start() {
        this.beats.forEach(Beat::start);
    }

    void stop() {
        this.beats.forEach(Beat::stop);
    }

    private final class Beat implements Runnable {

        private final Duration offset;

        private final Duration period;

        private final Listener.Handler task;

        private @Nullable Future<?> timer;

        private volatile boolean busy;

        Beat(Duration offset, Duration period, Listener.Handler task) {
            this.offset = offset;
            this.period = period;
            this.task = task;
        }

        void start() {
            Scheduler scheduler = Schedules.this.player.context.environment().scheduler();
            // Against the clock, so that bots stay spread over the period whenever each was started.
            long first = Math.floorMod(this.offset.toNanos() - scheduler.nanoTime(), this.period.toNanos());
            this.timer = scheduler.repeat(this::strike, Duration.ofNanos(first), this.period);
        }

        void stop() {
            if (this.timer != null) {
                this.timer.cancel(false);
                this.timer = null;
            }
        }

        private void strike() {
            Player player = Schedules.this.player;
            if (!this.busy && !player.draining && player.isReady()) {
                this.busy = true;
                if (player.dispatcher.lane.offer(this) == Lane.Outcome.FULL) {
                    this.busy = false;
                }
            }
        }

        @Override
        public void run() {
            Player player = Schedules.this.player;
            try {
                if (player.state == AsobiState.CONNECTED) {
                    player.dispatcher.run(
                            this.task, player.dispatcher.derived(TOPIC, player.world.view(), Map::of), TOPIC);
                }
            } finally {
                this.busy = false;
            }
        }
    }
}
