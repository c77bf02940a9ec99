package dev.asobi.spring.protocol;

import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.databind.JsonNode;

/** An immutable JSON value whose shape the game defines. Implemented by the library only. */
public interface GameData {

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
