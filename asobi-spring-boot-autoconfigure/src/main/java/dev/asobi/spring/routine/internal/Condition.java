package dev.asobi.spring.routine.internal;

import dev.asobi.spring.world.WorldView;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** The condition of an {@code until} or an {@code unless}. Once it has been met, or has failed, it stays so. */
final class Condition {

    private final Predicate<? super WorldView> test;

    private boolean isDecided;

    private @Nullable Throwable failure;

    Condition(Predicate<? super WorldView> test) {
        this.test = test;
    }

    /** Tests a view, and says whether that has decided the condition. */
    boolean isDecidedBy(WorldView view) {
        if (this.isDecided) {
            return false;
        }
        try {
            this.isDecided = this.test.test(view);
        } catch (Throwable ex) {
            this.failure = ex;
            this.isDecided = true;
        }
        return this.isDecided;
    }

    boolean isDecided() {
        return this.isDecided;
    }

    /** Says whether the condition was met, or throws what it threw. */
    boolean wasMet() {
        if (this.failure != null) {
            ReflectionUtils.rethrowRuntimeException(this.failure);
        }
        return this.isDecided;
    }
}
