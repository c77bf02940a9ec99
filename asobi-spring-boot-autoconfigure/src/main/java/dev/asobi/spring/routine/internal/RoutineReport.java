package dev.asobi.spring.routine.internal;

import dev.asobi.spring.routine.Routine;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a routine is.
 *
 * @param name its method, as {@code Guard.watch}
 * @param waitingIn the method of {@link Routine} that it waits in, or {@code null} if it is running
 * @param at the line that called that method, or else the line that it is running
 */
public record RoutineReport(
        String name, @Nullable String waitingIn, @Nullable StackTraceElement at) {

    private static final Set<String> OURS = Set.of(RunningRoutine.class.getName(), Routine.class.getName());

    static RoutineReport of(String name, StackTraceElement[] stack) {
        int frame = 0;
        while (frame < stack.length && !OURS.contains(stack[frame].getClassName())) {
            frame++;
        }
        if (frame == stack.length || !stack[frame].getMethodName().equals("park")) {
            return new RoutineReport(name, null, (stack.length > 0) ? stack[0] : null);
        }
        // A lambda's own frame shows on some JVMs, and has its maker's name as a prefix.
        while (frame < stack.length && OURS.contains(stack[frame].getClassName().split("\\$")[0])) {
            frame++;
        }
        return new RoutineReport(name, stack[frame - 1].getMethodName(), (frame < stack.length) ? stack[frame] : null);
    }
}
