package dev.asobi.spring.client.internal.placement;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What a finished world leaves behind. It keeps ticking to the sockets that were in it, in frames that cannot be told
 * from the next world's, so that world needs a new socket. It also counts its players as its own for five seconds.
 */
final class FinishedWorld {

    static final long HOLDS_PLAYERS = TimeUnit.MILLISECONDS.toNanos(5200);

    /** Time for the listeners of {@code world.finished} to use the old socket. */
    private static final long LAST_WORDS = TimeUnit.SECONDS.toNanos(1);

    private final Consumer<Effect> effects;

    private long endedAt = -HOLDS_PLAYERS;

    private boolean isHeard;

    private boolean isReplacing;

    FinishedWorld(Consumer<Effect> effects) {
        this.effects = effects;
    }

    /** Notes that the player's world has ended, and whether this socket was in it. */
    void ended(boolean isHeard, long now) {
        this.endedAt = now;
        this.isHeard |= isHeard;
    }

    /** Notes that the socket has gone, or that its ticks are now to be believed. */
    void unheard() {
        this.isHeard = false;
        this.isReplacing = false;
    }

    boolean isHeard() {
        return this.isHeard;
    }

    /** Returns from when a join can be made, and asks for the new socket that it needs. A ticket can lead to a world. */
    long prepareFor(JoinRequest request, long now) {
        if (!this.isHeard || request.type() == PlaceType.MATCH) {
            return (request.type() == PlaceType.WORLD) ? this.endedAt + HOLDS_PLAYERS : 0;
        }
        if (now < this.endedAt + LAST_WORDS) {
            return this.endedAt + LAST_WORDS;
        }
        if (!this.isReplacing) {
            this.isReplacing = true;
            this.effects.accept(new Effect.ReplaceSocket());
        }
        return Long.MAX_VALUE;
    }
}
