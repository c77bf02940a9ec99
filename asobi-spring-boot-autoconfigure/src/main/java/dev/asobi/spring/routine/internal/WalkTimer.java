package dev.asobi.spring.routine.internal;

import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.RunTimes;
import java.util.concurrent.CompletableFuture;

/** Advances a walk on the lane, step by step, while its routine's thread sleeps. Closing it ends the walk. */
final class WalkTimer implements Lane.Quick, AutoCloseable {

    private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();

    private final Starter starter;

    private final Walk walk;

    WalkTimer(Starter starter, Walk walk) {
        this.starter = starter;
        this.walk = walk;
    }

    /** Sets the timer for the next step. The future completes on the lane, and says whether the bot has arrived. */
    CompletableFuture<Boolean> start() {
        Lane lane = this.starter.routines.lane();
        this.starter.routines.stepper().atNextStep(() -> lane.force(this));
        CompletableFuture<?> search = this.walk.route().search();
        if (search != null) {
            search.whenComplete((plan, failure) -> lane.force(this::takeUpPath));
        }
        return this.arrived;
    }

    /** Takes the step that waited for a search. Only the timer ends a walk, so that none is over in no time. */
    private void takeUpPath() {
        try {
            if (!this.arrived.isDone()
                    && !this.starter.isOver()
                    && this.walk.route().search() != null) {
                this.walk.advance(this.starter.routines.view());
            }
        } catch (Throwable ex) {
            this.arrived.completeExceptionally(ex);
        }
    }

    @Override
    public boolean runQuickPart() {
        if (this.arrived.isDone()) {
            return true;
        }
        Routines routines = this.starter.routines;
        try {
            // A routine that is about to be cancelled takes no more steps.
            Walk.Status status = this.starter.isOver() ? Walk.Status.WALKING : this.walk.advance(routines.view());
            if (status == Walk.Status.WALKING) {
                start();
                routines.testConditions();
            } else {
                this.walk.ended(status);
                this.arrived.complete(status == Walk.Status.ARRIVED);
            }
        } catch (Throwable ex) {
            this.arrived.completeExceptionally(ex);
        }
        return true;
    }

    @Override
    public RunTimes times() {
        return this.starter.routines.times();
    }

    @Override
    public void stalled(Thread thread) {
        this.starter.routines.stalled(thread);
    }

    @Override
    public void close() {
        this.arrived.complete(false);
        this.walk.close();
    }
}
