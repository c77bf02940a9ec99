package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Runs a routine once in each {@link PlayState#epoch() epoch} of play, and again after each failure, with a backoff.
 */
final class PlayStarter extends Starter {

    private static final Backoff RESTART = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** A run that lasts this long has got over the failures before it. */
    private static final long RECOVERED_AFTER = Duration.ofMinutes(1).toNanos();

    private int epoch = PlayState.NONE;

    private long startedAt;

    private int failures;

    private boolean hasFailed;

    private long restartAt;

    PlayStarter(Routines routines, String name, RoutineBody body) {
        super(routines, name, body);
    }

    @Override
    void startIfDue() {
        int epoch = this.routines.play().epoch();
        if (running() != null || epoch == PlayState.NONE) {
            return;
        }
        long now = this.routines.now();
        if (epoch != this.epoch || (this.hasFailed && now - this.restartAt >= 0)) {
            this.epoch = epoch;
            this.startedAt = now;
            start(null, TOPIC);
        }
    }

    @Override
    boolean isOver() {
        return this.routines.play().epoch() != this.epoch;
    }

    @Override
    void ended(@Nullable Throwable failure) {
        super.ended(failure);
        boolean failed = failure != null;
        long now = this.routines.now();
        this.hasFailed = failed;
        this.failures = (failed && now - this.startedAt < RECOVERED_AFTER) ? this.failures : 0;
        if (failed) {
            ClientEnvironment environment = this.routines.client().environment();
            long delay = RESTART.delay(this.failures++, environment.random());
            this.restartAt = now + delay;
            environment.scheduler().schedule(this.routines::scheduleReconcile, delay);
        }
    }
}
