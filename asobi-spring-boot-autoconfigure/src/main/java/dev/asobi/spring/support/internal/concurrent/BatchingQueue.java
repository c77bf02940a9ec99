package dev.asobi.spring.support.internal.concurrent;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A pool's queue for many brief tasks, which lets a {@link Batch} say when to wake a worker. */
final class BatchingQueue extends LinkedBlockingQueue<Runnable> {

    private final ReentrantLock lock = new ReentrantLock();

    private final transient Condition wanted = this.lock.newCondition();

    private final transient Runnable wake = this::wake;

    @Override
    public boolean offer(Runnable task) {
        boolean taken = super.offer(task);
        Batch.atEnd(this.wake);
        return taken;
    }

    private void wake() {
        this.lock.lock();
        try {
            this.wanted.signal();
        } finally {
            this.lock.unlock();
        }
    }

    @Override
    public Runnable take() throws InterruptedException {
        this.lock.lockInterruptibly();
        try {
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
}
