package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A clock that moves only when a test moves it. */
public final class ManualTimers implements Timers {

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::at).thenComparingLong(Task::order));

    private volatile long now;

    private long scheduled;

    @Override
    public long now() {
        return this.now;
    }

    @Override
    public long epochMillis() {
        return 1_800_000_000_000L + this.now;
    }

    @Override
    public Timer after(long millis, Runnable task) {
        return schedule(millis, 0, task);
    }

    @Override
    public Timer every(long millis, Runnable task) {
        return schedule(millis, millis, task);
    }

    void advanceToNextTask() {
        advanceTo(this.tasks.element().at());
    }

    void advanceTo(long time) {
        while (!this.tasks.isEmpty() && this.tasks.element().at() <= time) {
            Task task = this.tasks.remove();
            this.now = task.at();
            if (task.period() > 0) {
                this.tasks.add(new Task(task.at() + task.period(), task.order(), task.period(), task.action()));
            }
            task.action().run();
        }
        this.now = Math.max(this.now, time);
    }

    private Timer schedule(long delay, long period, Runnable action) {
        long order = this.scheduled++;
        this.tasks.add(new Task(this.now + delay, order, period, action));
        return () -> this.tasks.removeIf(task -> task.order() == order);
    }

    private record Task(long at, long order, long period, Runnable action) {}
}
