package dev.asobi.spring.test.internal.time;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Something to run, or the moment at which a blocked thread goes on. */
final class Task extends FutureTask<Boolean> {

    private static final Logger logger = System.getLogger(Task.class.getName());

    final @Nullable Carrier resumes;

    long time;

    long order;

    Task(Runnable action) {
        super(action, true);
        this.resumes = null;
    }

    Task(Carrier resumes) {
        super(() -> true);
        this.resumes = resumes;
    }

    @Override
    protected void setException(Throwable failure) {
        logger.log(Level.ERROR, "A task failed in virtual time", failure);
        super.setException(failure);
    }
}
