package dev.asobi.spring.world;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.world.internal.FixedViews;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An immutable snapshot of the zones that a player hears, safe on any thread. An entity that is in two zones, as it is
 * for a moment when it crosses a border, is seen once. Distances use the fields {@code x} and {@code y}, and an entity
 * without them is near to nothing. Implemented by the library only.
 */
public interface WorldView {

    /**
     * Makes a view for a unit test. It searches as a real one does, has no zones, and is at tick 0.
     *
     * @param selfId the player's id; with no entity of that id, {@link #self()} is empty
     * @param entities everything in view, the player's own entity included, such as from {@link GameEntity#of}
     * @return the view
     * @throws IllegalArgumentException if two entities have one id
     */
    static WorldView of(String selfId, Collection<? extends GameEntity> entities) {
        return FixedViews.of(selfId, entities);
    }

    /** {@return the player's own entity, which appears one broadcast after it joins} */
    Optional<GameEntity> self();

    /**
     * {@return an entity, if it is in view}
     *
     * @param id the entity's id
     */
    Optional<GameEntity> get(String id);

    /** {@return the other entity nearest to {@link #self()}, or empty while there is no self} */
    default Optional<GameEntity> nearest() {
        return nearest((entity) -> true);
    }

    /**
     * {@return the matching entity nearest to {@link #self()}, never self, or empty while there is no self}
     *
     * @param filter which entities count; it is not asked about those too far away to matter
     */
    Optional<GameEntity> nearest(Predicate<? super GameEntity> filter);

    /** {@return every entity in view, self included, in no particular order} */
    Collection<GameEntity> entities();

    /**
     * {@return the other entities around {@link #self()}, or none while there is no self}
     *
     * @param radius the greatest distance, inclusive
     */
    Collection<GameEntity> within(double radius);

    /**
     * {@return the entities around a point, self included}
     *
     * @param x the point's x
     * @param y the point's y
     * @param radius the greatest distance, inclusive
     */
    Collection<GameEntity> within(double x, double y, double radius);

    /** {@return the zones heard} One that was empty when the player moved away stays listed: the server says nothing. */
    Set<Zone> zones();

    /** {@return the highest tick heard in this world, or 0 before the first} */
    long tick();
}
