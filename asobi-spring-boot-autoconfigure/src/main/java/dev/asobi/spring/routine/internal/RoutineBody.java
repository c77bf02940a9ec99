package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.routine.Routine;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** What a routine does. */
@FunctionalInterface
public interface RoutineBody {

    /**
     * Runs the routine.
     *
     * @param event what a listener or a schedule was called for; {@code null} for a routine that play started
     */
    void run(Routine routine, @Nullable Delivery event, String topic) throws Throwable;

    /** Returns the application's method that this calls, for the error handler. */
    default @Nullable Method method() {
        return null;
    }
}
