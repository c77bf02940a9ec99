package dev.asobi.spring.world;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.world.internal.WorldModel;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An immutable snapshot of the zones that a player hears, safe on any thread. An entity that is in two zones, as it is
 * for a moment when it crosses a border, is seen once. Distances use the fields {@code x} and {@code y}, and an entity
 * without them is near to nothing. Implemented by the library only.
 *
 * <p>A view is empty outside a world. When a player joins again after a dropped socket, the server can leave a
 * motionless copy of its entity in its old zone. The view shows the copy that was added last. A keyframe does not
 * say how old its entities are, so when that old zone comes into sight, the view can show another player's stale
 * copy until that player next changes.
 *
 * <h2>Limits</h2>
 *
 * <p>Beyond 256 zones, the one that has been silent for longest is forgotten, empty ones first. A frame that gives
 * an entity more than 4,096 fields is counted as malformed, and skipped.
 *
 * <p>{@code asobi.max-view-size} applies to an estimate of the heap, in which an entity with a few small fields
 * takes about 350 bytes. It applies to each client, although bots that see the same zone share its memory. A zone
 * that does not fit is left out with all its entities. The player's own zone has priority, at the cost of the
 * largest other zones. The client asks again for a zone that was left out when the player walks into it, or when
 * another zone goes out of sight and leaves enough room.
 */
public interface WorldView {

    /**
     * Makes a view for a unit test. It searches as a real one does, has no zones, and is at tick 0.
     *
     * <p>Values become what the network would make of them, so an {@code Integer} is a {@code Long}. The entities bind
     * with the default mapper, without your {@code AsobiJsonCustomizer}.
     *
     * @param selfId the player's id; with no entity of that id, {@link #self()} is empty
     * @param entities everything in view, the player's own entity included, such as from {@link GameEntity#of}
     * @return the view
     * @throws IllegalArgumentException if two entities have one id
     */
    static WorldView of(String selfId, Collection<? extends GameEntity> entities) {
        return WorldModel.viewOf(selfId, entities);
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
