package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.dispatch.Delivery;
import org.jspecify.annotations.Nullable;

/** Decides when one method runs as a routine of one client, which is one run at a time. It is used on the lane. */
abstract class Starter {

    /** What a routine that no event has started is reported as. */
    static final String TOPIC = "routine";

    final Routines routines;

    final String name;

    final RoutineBody body;

    private volatile @Nullable RunningRoutine running;

    Starter(Routines routines, String name, RoutineBody body) {
        this.routines = routines;
        this.name = name;
        this.body = body;
    }

    /** Starts what is due, if nothing is running. */
    void startIfDue() {}

    /** Says whether the present run is to be cancelled. */
    abstract boolean isOver();

    final void start(@Nullable Delivery event, String topic) {
        RunningRoutine routine = new RunningRoutine(this.routines, this, event, topic);
        this.running = routine;
        routine.start();
    }

    void ended(@Nullable Throwable failure) {
        this.running = null;
    }

    final @Nullable RunningRoutine running() {
        return this.running;
    }
}
