package dev.asobi.spring.test.internal.time;

import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the server's state is used, one task at a time, and the time in which that happens: real or virtual. */
public interface ServerLoop extends Executor {

    /** Runs a task with the server's state to itself, from any thread, and waits for it. */
    <T extends @Nullable Object> T call(Supplier<T> task);

    /** Returns where a test's handlers run, which may block. */
    Executor workers();

    Timers timers();

    Clock clock();

    /** Lets time pass on behalf of a test. */
    void sleep(long nanos) throws InterruptedException;

    void close();
}
