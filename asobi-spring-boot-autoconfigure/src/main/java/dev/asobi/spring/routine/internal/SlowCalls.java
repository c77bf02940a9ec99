package dev.asobi.spring.routine.internal;

import dev.asobi.spring.support.internal.concurrent.LoopThread;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one client's calls to its conditions and its {@code Locomotion}, and names in the log those that block. */
final class SlowCalls {

    /** A call that lasts this long is named while it is still under way, since it may never end. */
    private static final long BLOCKED_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

    /** Shorter calls are named once their time beyond this allowance adds up to {@link #MAX_EXCESS}. */
    private static final long ALLOWANCE = TimeUnit.MICROSECONDS.toNanos(500);

    private static final long MAX_EXCESS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Caps what one call adds to the excess, so that a single pause for class loading or garbage collection is not logged. */
    private static final long MAX_COUNTED_PER_CALL = MAX_EXCESS / 5;

    private final Routines routines;

    private volatile @Nullable Code calling;

    private long excess;

    SlowCalls(Routines routines) {
        this.routines = routines;
    }

    /** Makes a call. Called on the lane. */
    <T extends @Nullable Object> T call(Code code, Supplier<T> call) {
        Scheduler clock = this.routines.client().environment().scheduler();
        Thread thread = Thread.currentThread();
        // A socket's thread has a watchdog, which saves a timer for each call.
        Future<?> alarm = (thread instanceof LoopThread) ? null : clock.schedule(() -> blocked(thread), BLOCKED_AFTER);
        long start = clock.nanoTime();
        this.calling = code;
        try {
            return call.get();
        } finally {
            this.calling = null;
            if (alarm != null) {
                alarm.cancel(false);
            }
            this.excess =
                    Math.max(0, this.excess + Math.min(clock.nanoTime() - start, MAX_COUNTED_PER_CALL) - ALLOWANCE);
            if (this.excess > MAX_EXCESS) {
                this.excess = 0;
                log(code, null);
            }
        }
    }

    /** Names the call that a thread is stuck in, if it is in one. */
    void blocked(Thread thread) {
        Code code = this.calling;
        if (code != null) {
            Throwable where = new Throwable("The call is here, on " + thread.getName());
            where.setStackTrace(thread.getStackTrace());
            // Not on this thread, which is the timer or a watchdog: the stuck one may hold the log's lock.
            this.routines.client().environment().workers().futures().execute(() -> log(code, where));
        }
    }

    private void log(Code code, @Nullable Throwable where) {
        ThrottledLog log = this.routines.runner().group().log();
        String name = code.describe();
        log.error(
                name,
                () -> "%s blocks or is slow, which holds up all the code of %s. Move slow work to r.call()"
                        .formatted(name, this.routines.client().name()),
                where);
    }

    /** The application's code that is called. */
    interface Code {

        /** Returns its name, as the start of a sentence. */
        String describe();
    }
}
