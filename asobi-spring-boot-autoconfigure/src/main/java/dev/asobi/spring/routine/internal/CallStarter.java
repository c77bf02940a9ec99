package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.OrderedCalls.Conversation;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one call of a listener, a schedule or {@code AsobiRoutines} as a routine, until the client leaves its place. */
final class CallStarter extends Starter {

    /** Completes when the routine has ended. Completing it earlier cancels the routine. */
    final CompletableFuture<Void> done = new CompletableFuture<>();

    /** The client's leave count as of the call's event. The call is cancelled when that changes. */
    private final int leaveCount;

    /** The conversation that the call belongs to, if any. */
    final @Nullable Conversation conversation;

    CallStarter(Routines routines, String name, RoutineBody body, int leaveCount, @Nullable Conversation conversation) {
        super(routines, name, body);
        this.leaveCount = leaveCount;
        this.conversation = conversation;
    }

    @Override
    boolean isOver() {
        PlayState play = this.routines.play();
        return play.leaveCount() != this.leaveCount
                || play.isClosed()
                || this.routines.runner().isStopped()
                || this.done.isDone();
    }

    @Override
    void ended(@Nullable Throwable failure) {
        super.ended(failure);
        this.routines.remove(this);
        if (failure != null) {
            this.done.completeExceptionally(failure);
        } else {
            this.done.complete(null);
        }
    }
}
