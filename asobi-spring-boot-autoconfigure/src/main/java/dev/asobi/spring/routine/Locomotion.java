package dev.asobi.spring.routine;

import dev.asobi.spring.protocol.GameEntity;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A bean that says how a player of your game takes a step, for {@link Routine#moveTo} and the other walks. It is
 * called for many bots at once. Among several, a fleet uses the one whose name or qualifier is the fleet's name, or else
 * the primary one.
 */
@FunctionalInterface
public interface Locomotion {

    /**
     * Makes the input for one step toward a point. The step should not go past the point.
     *
     * @param self the player's entity, as predicted if the client has an open prediction, and otherwise with the
     *     {@code x} and {@code y} to which the steps under way should bring it
     * @param x the point's x
     * @param y the point's y
     * @return a record, bean or map
     */
    Object step(GameEntity self, double x, double y);

    /**
     * {@return the input that ends a walk, in a game where a player keeps moving until told otherwise} By default there
     * is none.
     *
     * @param self the player's entity
     */
    default @Nullable Object stop(GameEntity self) {
        return null;
    }

    /**
     * {@return the time between steps, 100 ms by default} Make it no shorter than the game's tick. It is stretched
     * if the steps would use more than half of {@code asobi.limits.frames}.
     */
    default Duration interval() {
        return Duration.ofMillis(100);
    }

    /**
     * {@return how near to a point counts as being there, 1 by default} Raise it if the game's steps have a fixed
     * length.
     */
    default double tolerance() {
        return 1;
    }

    /**
     * {@return how long a walk goes on without progress, 3 s by default} It must be longer than the time between
     * the game's broadcasts.
     */
    default Duration giveUpAfter() {
        return Duration.ofSeconds(3);
    }

    /**
     * {@return how far a walking bot keeps from other entities of its own {@code type}, 0 by default} On its way it steps
     * aside or lets another go ahead. It never steps back, so bots still pass each other in a doorway, where they may
     * overlap. If {@link Routine#moveTo} or {@link Routine#moveAlong} ends where someone stands, the bot takes a free
     * spot nearby, and has then arrived. {@link Routine#follow} does the same within its distance of a target that
     * stands still. A bot that is not walking does not make way.
     */
    default double personalSpace() {
        return 0;
    }
}
