package dev.asobi.spring.client.internal.placement;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What a finished world leaves behind. It keeps ticking to the sockets that were in it, in frames that cannot be told
 * from the next world's, so that world needs a new socket. It also counts its players as its own for five seconds.
 */
final class FinishedWorld {

    static final long SEAT_RELEASE_DELAY = TimeUnit.MILLISECONDS.toNanos(5200);

    /** Time for the listeners of {@code world.finished} to use the old socket. */
    private static final long FINISH_GRACE = TimeUnit.SECONDS.toNanos(1);

    private final Consumer<Effect> effects;

    private long endedAt = -SEAT_RELEASE_DELAY;

    private boolean isStillTicking;

    private boolean isReplacing;

    FinishedWorld(Consumer<Effect> effects) {
        this.effects = effects;
    }

    /** Notes that the player's world has ended, and whether this socket was in it. */
    void ended(boolean isStillTicking, long now) {
        this.endedAt = now;
        this.isStillTicking |= isStillTicking;
    }

    /** Notes that the socket has closed, or has joined a world whose ticks now count. */
    void stopIgnoringTicks() {
        this.isStillTicking = false;
        this.isReplacing = false;
    }

    boolean isStillTicking() {
        return this.isStillTicking;
    }

    /** Returns from when a join can be made, and asks for the new socket that it needs. A ticket can lead to a world. */
    long prepareFor(JoinRequest request, long now) {
        if (!this.isStillTicking || request.type() == PlaceType.MATCH) {
            return (request.type() == PlaceType.WORLD) ? this.endedAt + SEAT_RELEASE_DELAY : 0;
        }
        if (now < this.endedAt + FINISH_GRACE) {
            return this.endedAt + FINISH_GRACE;
        }
        if (!this.isReplacing) {
            this.isReplacing = true;
            this.effects.accept(new Effect.ReplaceSocket());
        }
        return Long.MAX_VALUE;
    }
}
