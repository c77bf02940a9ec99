package dev.asobi.spring.support.internal.concurrent;

/** A thread of a socket's event loop, which also keeps its clients' frequent timers and runs their lanes' quick tasks. */
public interface LoopThread {

    Timers timers();

    /**
     * Has this thread call {@link Lane#runOnLoop} once it has finished reading, and so holds no lock.
     *
     * @return {@code false} if it cannot, because it is in the task of another lane
     */
    boolean runLater(Lane lane);

    /** Notes that this thread begins a task which could block. Call {@link #endTask()} after it. */
    void beginTask(Lane.Quick task);

    /** Says whether this thread still has the loop. If the task took too long, another thread has it now. */
    boolean endTask();
}
