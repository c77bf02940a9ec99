package dev.asobi.spring.support.internal.concurrent;

import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.Executor;
import org.springframework.util.ClassUtils;

/** Carries a caller's trace, and whatever else Micrometer's context propagation knows of, to other threads. */
public final class CallerContext {

    private static final boolean PRESENT =
            ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", CallerContext.class.getClassLoader());

    private CallerContext() {}

    /** Returns a task that runs in the context that this thread has now. */
    public static Runnable carry(Runnable task) {
        return PRESENT ? Snapshots.take().wrap(task) : task;
    }

    /** Returns an executor whose tasks run in the context that this thread has now, whoever hands them in. */
    public static Executor carryTo(Executor executor) {
        return PRESENT ? Snapshots.take().wrapExecutor(executor) : executor;
    }

    private static final class Snapshots {

        private static final ContextSnapshotFactory FACTORY =
                ContextSnapshotFactory.builder().build();

        static ContextSnapshot take() {
            return FACTORY.captureAll();
        }
    }
}
