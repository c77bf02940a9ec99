package dev.asobi.spring.support.internal;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A pool's queue for many brief tasks. Waking a thread costs more than a typical listener does, so a worker that runs out
 * of tasks first dozes for a millisecond, during which new tasks wake nobody. An idle pool still starts a task at once.
 */
final class BatchingQueue extends LinkedBlockingQueue<Runnable> {

    private static final long DOZE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final ReentrantLock lock = new ReentrantLock();

    private final transient Condition wanted = this.lock.newCondition();

    private final transient Condition dozeOver = this.lock.newCondition();

    /** At most one worker dozes, and it looks at the queue after it has cleared this. */
    private volatile boolean dozing;

    @Override
    public boolean offer(Runnable task) {
        boolean taken = super.offer(task);
        if (!this.dozing) {
            this.lock.lock();
            try {
                this.wanted.signal();
            } finally {
                this.lock.unlock();
            }
        }
        return taken;
    }

    @Override
    public Runnable take() throws InterruptedException {
        this.lock.lockInterruptibly();
        try {
            if (isEmpty() && !this.dozing) {
                doze();
            }
            Runnable task = poll();
            while (task == null) {
                this.wanted.await();
                task = poll();
            }
            return task;
        } finally {
            // This worker may block in its task, or be leaving the pool.
            if (!isEmpty()) {
                this.wanted.signal();
            }
            this.lock.unlock();
        }
    }

    private void doze() throws InterruptedException {
        this.dozing = true;
        try {
            this.dozeOver.awaitNanos(DOZE_NANOS);
        } finally {
            this.dozing = false;
        }
    }
}
