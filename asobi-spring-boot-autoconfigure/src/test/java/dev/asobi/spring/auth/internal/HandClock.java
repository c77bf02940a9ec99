package dev.asobi.spring.auth.internal;

import dev.asobi.spring.support.internal.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** A scheduler whose time moves only when a test moves it. */
final class HandClock implements Scheduler {

    private final Queue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::at));

    private volatile long now;

    @Override
    public Instant instant() {
        return Instant.now();
    }

    @Override
    public long nanoTime() {
        return this.now;
    }

    @Override
    public synchronized Future<?> schedule(Runnable task, long delayNanos) {
        Alarm alarm = new Alarm(this.now + delayNanos, new FutureTask<>(task, true));
        this.alarms.add(alarm);
        return alarm.task();
    }

    void advance(Duration time) {
        this.now += time.toNanos();
        for (Alarm alarm = nextDue(); alarm != null; alarm = nextDue()) {
            alarm.task().run();
        }
    }

    /** Returns how far off each live timer is. */
    synchronized List<Duration> pending() {
        return this.alarms.stream()
                .filter((alarm) -> !alarm.task().isDone())
                .map((alarm) -> Duration.ofNanos(alarm.at() - this.now))
                .toList();
    }

    private synchronized @Nullable Alarm nextDue() {
        Alarm first = this.alarms.peek();
        return (first != null && first.at() <= this.now) ? this.alarms.poll() : null;
    }

    private record Alarm(long at, FutureTask<Boolean> task) {}
}
