package dev.asobi.spring.protocol;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;

/**
 * {@code match.state}: whatever the game's script shows this player.
 *
 * @param tick the state's {@code tick}, if it has one
 * @param entities the state's {@code entities}, or else its {@code players}, from a list or a map by id
 * @param data the whole state
 */
public record MatchState(@Nullable Long tick, List<GameEntity> entities, GameData data) {

    /**
     * {@return the entity with an id}
     *
     * @param id the id, which for a player is its player id
     */
    public Optional<GameEntity> get(String id) {
        return this.entities.stream().filter((entity) -> entity.id().equals(id)).findFirst();
    }

    /**
     * {@return the whole state, bound to the game's type}
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     */
    public <T> T as(Class<T> type) {
        return this.data.as(type);
    }

    /**
     * {@return the whole state, bound to a generic type}
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     */
    public <T> T as(ParameterizedTypeReference<T> type) {
        return this.data.as(type);
    }
}
