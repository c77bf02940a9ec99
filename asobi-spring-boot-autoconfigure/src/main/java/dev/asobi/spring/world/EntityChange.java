package dev.asobi.spring.world;

import dev.asobi.spring.protocol.GameEntity;
import org.jspecify.annotations.Nullable;

/**
 * The payload of {@code entity.appeared}, {@code entity.changed}, {@code entity.gone}, {@code self.spawned} and
 * {@code self.gone}.
 *
 * <p>The server does not send these events. The client works them out from its view, and only if something listens
 * for them. An entity is gone when it has been in no zone for a second, or when the player leaves the world. The
 * player's own entity is given ten seconds after a teleport. An entity that crosses a border has changed, not
 * gone, even if it is in neither zone for a moment. When a full lane skips ticks, their changes arrive merged into
 * the next one.
 *
 * @param entity the entity now, or as it was last known if it is gone
 * @param previous the entity before it changed, or {@code null} if it appeared or is gone
 */
public record EntityChange(GameEntity entity, @Nullable GameEntity previous) {}
