package io.kotest.standin;

import java.util.concurrent.Executor;

/** Stands in for a thread of Kotest, whose stack has no frame of JUnit. */
public final class KotestThread implements Executor {

    @Override
    public void execute(Runnable task) {
        new Thread(() -> task.run()).start();
    }
}
