package dev.asobi.spring.test.internal.time;

import java.util.PriorityQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The time, and the tasks to come: by their time, then in the order in which they were added. */
final class TaskQueue {

    /** A delay of this length or more never ends. */
    static final long FOREVER = TimeUnit.DAYS.toNanos(36_500);

    private final PriorityQueue<Task> tasks = new PriorityQueue<>((one, other) ->
            (one.time != other.time) ? Long.compare(one.time, other.time) : Long.compare(one.order, other.order));

    private volatile long now;

    private long added;

    long now() {
        return this.now;
    }

    long after(long delay) {
        return this.now + Math.max(0, Math.min(delay, FOREVER));
    }

    void add(Task task, long delay) {
        if (delay < FOREVER) {
            add(task, after(delay), ++this.added);
        }
    }

    /** Puts a task ahead of all that are due. */
    void addFirst(Task task) {
        add(task, this.now, Long.MIN_VALUE + ++this.added);
    }

    private void add(Task task, long time, long order) {
        task.time = time;
        task.order = order;
        this.tasks.add(task);
    }

    /** Returns the next task, and moves time to it. Time moves only when nothing is due and the goal is not reached. */
    @Nullable
    Task next(Future<?> goal, long deadline) {
        Task head = this.tasks.peek();
        while (head != null && head.isDone()) {
            this.tasks.remove();
            head = this.tasks.peek();
        }
        if (head != null && head.time <= this.now) {
            return head;
        }
        if (goal.isDone()) {
            return null;
        }
        boolean inTime = head != null && head.time <= deadline;
        this.now = (head != null && inTime) ? head.time : Math.max(this.now, deadline);
        return inTime ? head : null;
    }

    /** Removes the task that {@link #next} returned. */
    void take() {
        this.tasks.remove();
    }
}
