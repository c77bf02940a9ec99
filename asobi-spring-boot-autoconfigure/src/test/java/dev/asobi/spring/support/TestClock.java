package dev.asobi.spring.support;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A scheduler whose time moves only when a test moves it. A timer that throws fails that test. */
public final class TestClock implements Scheduler {

    /** Just short of overflowing, as {@code System.nanoTime()} may be. */
    private static final long ORIGIN = Long.MAX_VALUE - 150_000_000;

    private final Queue<Alarm> alarms =
            new PriorityQueue<>(Comparator.comparingLong(Alarm::due).thenComparingLong(Alarm::order));

    private final Instant start = Instant.now();

    private volatile long elapsed;

    private long scheduled;

    @Override
    public long nanoTime() {
        return ORIGIN + this.elapsed;
    }

    @Override
    public Instant instant() {
        return this.start.plusNanos(this.elapsed);
    }

    @Override
    public synchronized Future<?> schedule(Runnable task, long delayNanos) {
        Alarm alarm = new Alarm(this.elapsed + delayNanos, this.scheduled++, task, new CompletableFuture<>());
        this.alarms.add(alarm);
        return alarm.handle();
    }

    public Duration elapsed() {
        return Duration.ofNanos(this.elapsed);
    }

    /** Passes time, and runs each timer at the moment that it is due. */
    public void advance(Duration time) {
        long end = this.elapsed + time.toNanos();
        for (Alarm alarm = nextBy(end); alarm != null; alarm = nextBy(end)) {
            if (!alarm.handle().isCancelled()) {
                alarm.task().run();
                alarm.handle().complete(null);
            }
        }
    }

    /** Passes time without running the timers, which are then late. */
    public synchronized void stall(Duration time) {
        this.elapsed += time.toNanos();
    }

    /** Returns how far off each live timer is. */
    public synchronized List<Duration> pending() {
        return this.alarms.stream()
                .filter((alarm) -> !alarm.handle().isDone())
                .map((alarm) -> Duration.ofNanos(alarm.due() - this.elapsed))
                .toList();
    }

    /** Moves to the next timer and returns it, or moves to the end if none is due by then. */
    private synchronized @Nullable Alarm nextBy(long end) {
        Alarm first = this.alarms.peek();
        boolean due = first != null && first.due() <= end;
        this.elapsed = Math.max(this.elapsed, due ? first.due() : end);
        return due ? this.alarms.poll() : null;
    }

    private record Alarm(long due, long order, Runnable task, CompletableFuture<Void> handle) {}
}
