package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.RunTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client's repeating tasks, which run while it is in its place. Callers hold the client's lock. */
public final class Schedules {

    private static final int MIN_SLOTS = 20;

    private static final long MAX_SLOT = TimeUnit.MILLISECONDS.toNanos(10);

    private final List<ScheduledTask> tasks = new ArrayList<>(0);

    private final Connection connection;

    private final Dispatcher dispatcher;

    private final LaneRunner runner;

    private volatile boolean running;

    public Schedules(Connection connection, Dispatcher dispatcher, LaneRunner runner) {
        this.connection = connection;
        this.dispatcher = dispatcher;
        this.runner = runner;
    }

    public void add(Duration offset, Duration period, Listener.Handler task) {
        // Offsets are rounded down to slots, so that bots fire in groups: each firing wakes a thread.
        long slot = Math.max(1, Math.min(MAX_SLOT, period.toNanos() / MIN_SLOTS));
        ScheduledTask scheduled = new ScheduledTask(offset.toNanos() / slot * slot, period, task);
        this.tasks.add(scheduled);
        scheduled.updateTimer();
    }

    public void setRunning(boolean running) {
        this.running = running;
        this.tasks.forEach(ScheduledTask::updateTimer);
    }

    private final class ScheduledTask implements Lane.Quick {

        private final long offset;

        private final Duration period;

        private final Listener.Handler task;

        private @Nullable Future<?> timer;

        private volatile boolean busy;

        ScheduledTask(long offset, Duration period, Listener.Handler task) {
            this.offset = offset;
            this.period = period;
            this.task = task;
        }

        void updateTimer() {
            if (Schedules.this.running && this.timer == null) {
                // Against the clock, so that bots stay spread over the period whenever each was started.
                long first = Math.floorMod(this.offset - Schedules.this.connection.now(), this.period.toNanos());
                this.timer =
                        Schedules.this.runner.lane().timers().repeat(this::fire, Duration.ofNanos(first), this.period);
            } else if (!Schedules.this.running && this.timer != null) {
                this.timer.cancel(false);
                this.timer = null;
            }
        }

        private void fire() {
            boolean isSkipped = this.busy || (this.task instanceof Listener.Starting starting && starting.isBusy());
            Schedules.this.connection.monitor().scheduleDue(isSkipped);
            if (!isSkipped && !Schedules.this.runner.isDraining()) {
                this.busy = true;
                if (Schedules.this.runner.lane().offer(this) == Backlog.Outcome.FULL) {
                    this.busy = false;
                }
            }
        }

        /** One that starts a routine waits for that thread, and so belongs on the pool. */
        @Override
        public boolean runQuickPart() {
            boolean startsWork = this.task instanceof Listener.Starting;
            if (!startsWork) {
                run();
            }
            return !startsWork;
        }

        @Override
        public RunTimes times() {
            return Schedules.this.runner.group().scheduleTimes();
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
