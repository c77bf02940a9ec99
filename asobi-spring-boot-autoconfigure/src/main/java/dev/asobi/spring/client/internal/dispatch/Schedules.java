package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.support.internal.ClientProbe;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client's repeating tasks, which run while it is in its place. Callers hold the client's lock. */
public final class Schedules {

    private static final int MIN_TURNS = 20;

    private static final long MAX_TURN = TimeUnit.MILLISECONDS.toNanos(10);

    private final List<Beat> beats = new ArrayList<>(0);

    private final Scheduler scheduler;

    private final Dispatcher dispatcher;

    private final LaneRunner runner;

    private final ClientProbe probe;

    private volatile boolean running;

    public Schedules(Scheduler scheduler, Dispatcher dispatcher, LaneRunner runner, ClientProbe probe) {
        this.scheduler = scheduler;
        this.dispatcher = dispatcher;
        this.runner = runner;
        this.probe = probe;
    }

    public void add(Duration offset, Duration period, Listener.Handler task) {
        // Bots take turns in groups, since each turn wakes three threads.
        long turn = Math.max(1, Math.min(MAX_TURN, period.toNanos() / MIN_TURNS));
        Beat beat = new Beat(offset.minusNanos(offset.toNanos() % turn), period, task);
        this.beats.add(beat);
        beat.follow();
    }

    public void setRunning(boolean running) {
        this.running = running;
        this.beats.forEach(Beat::follow);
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

        void follow() {
            Scheduler scheduler = Schedules.this.scheduler;
            if (Schedules.this.running && this.timer == null) {
                // Against the clock, so that bots stay spread over the period whenever each was started.
                long first = Math.floorMod(this.offset.toNanos() - scheduler.nanoTime(), this.period.toNanos());
                this.timer = scheduler.repeat(this::strike, Duration.ofNanos(first), this.period);
            } else if (!Schedules.this.running && this.timer != null) {
                this.timer.cancel(false);
                this.timer = null;
            }
        }

        private void strike() {
            boolean isSkipped = this.busy || (this.task instanceof Listener.Starting starting && starting.isBusy());
            Schedules.this.probe.beat(isSkipped);
            if (!isSkipped && !Schedules.this.runner.isDraining()) {
                this.busy = true;
                if (Schedules.this.runner.lane().offer(this) == Lane.Outcome.FULL) {
                    this.busy = false;
                }
            }
        }

        @Override
        public void run() {
            try {
                if (Schedules.this.running) {
                    Schedules.this.runner.run(
                            this.task, Schedules.this.dispatcher.derived(Topics.SCHEDULED), Topics.SCHEDULED);
                }
            } finally {
                this.busy = false;
            }
        }
    }
}
