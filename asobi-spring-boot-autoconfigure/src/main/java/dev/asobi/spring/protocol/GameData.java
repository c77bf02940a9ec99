package dev.asobi.spring.protocol;

import dev.asobi.spring.protocol.internal.AsobiJson;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * An immutable JSON value whose shape the game defines. Implemented by the library only.
 *
 * <p>A property {@code highScore} of a record or bean binds from {@code high_score}, {@code highScore},
 * {@code HighScore}, {@code high-score} or {@code HIGH_SCORE}. An object that has two of those does not fit. The keys of
 * a map are left as they are.
 */
public interface GameData {

    /**
     * Creates a value, as a mock would return it. It is written and bound with the default mapper, which no
     * {@link AsobiJsonCustomizer} changes.
     *
     * @param value a record, bean, map, list, tree or plain value, where a string is text and is not parsed
     * @return the value as game data
     * @throws AsobiException with the code {@code invalid_payload} if the value cannot be written as JSON
     */
    static GameData of(@Nullable Object value) {
        AsobiJson json = AsobiJson.defaults();
        return json.payload(json.write((value != null) ? value : NullNode.getInstance()));
    }

    /**
     * Binds the value.
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     * @return the bound value
     * @throws AsobiException with the code {@code payload_mismatch} if the value is null or does not fit
     */
    <T> T as(Class<T> type);

    /**
     * Binds the value to a generic type.
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     * @return the bound value
     * @throws AsobiException with the code {@code payload_mismatch} if the value is null or does not fit
     */
    <T> T as(ParameterizedTypeReference<T> type);

    /** {@return the value as a tree of the caller's own} */
    JsonNode json();

    /** {@return whether the value is null or was left out} */
    boolean isNull();
}
