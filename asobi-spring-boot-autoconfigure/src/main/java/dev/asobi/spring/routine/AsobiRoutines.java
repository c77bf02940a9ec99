package dev.asobi.spring.routine;

import dev.asobi.spring.client.AsobiClient;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts routines from any thread, such as a controller's or a language model's tool's. Implemented by the library only. */
public interface AsobiRoutines {

    /**
     * Runs some steps as a routine of a client, beside its others and whether or not it is in play. A shutdown waits
     * for them as for a listener.
     *
     * <p>The future ends with the routine, and gets its failure in place of the error handler. Cancelling either
     * cancels the other. The routine is cancelled when the client leaves or loses a world or match, or is closed. One
     * that the work of {@link Routine#call} has started is also cancelled with that work.
     *
     * <p>The future fails with the code {@code standby} if another process acts for the client, unless the caller is a routine that is left to finish. It fails with
     * {@code lane_full} if {@code asobi.lanes.capacity} such routines of the client are unfinished. The steps need the
     * client's lane, so its own listeners and routines must not block on the future: use {@link Routine#await}.
     *
     * @param <T> the type of the result
     * @param client the application's own client, a fleet's bot, or one from the factory
     * @param steps code that may use the routine's waits
     * @return what the steps return
     */
    <T extends @Nullable Object> CompletableFuture<T> run(AsobiClient client, Function<Routine, T> steps);

    /** Like {@link #run}, for steps that have no result. */
    default CompletableFuture<@Nullable Void> runWithoutResult(AsobiClient client, Consumer<Routine> steps) {
        return this.<@Nullable Void>run(client, (routine) -> {
            steps.accept(routine);
            return null;
        });
    }
}
