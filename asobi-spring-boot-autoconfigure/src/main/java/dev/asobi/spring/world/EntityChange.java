package dev.asobi.spring.world;

import dev.asobi.spring.protocol.GameEntity;
import org.jspecify.annotations.Nullable;

/**
 * The payload of {@code entity.appeared}, {@code entity.changed} and {@code entity.gone}.
 *
 * @param entity the entity now, or as it was last known if it is gone
 * @param previous the entity before it changed, or {@code null} if it appeared or is gone
 */
public record EntityChange(GameEntity entity, @Nullable GameEntity previous) {}
