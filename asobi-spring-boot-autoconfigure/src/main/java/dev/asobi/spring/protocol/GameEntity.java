package dev.asobi.spring.protocol;

import dev.asobi.spring.protocol.internal.Entity;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;

/**
 * An immutable snapshot of something in a world or match. Implemented by the library only.
 *
 * <p>Prefer {@code number} to a cast of a value from {@link #fields()}, because Lua sends the same field as
 * {@code 300} in one frame and {@code 305.5} in the next. The server does not report a field that a script
 * deletes, so the field stays until the entity crosses a border or its zone is sent again.
 */
public interface GameEntity {

    /**
     * Makes an entity for a unit test. Its values become what the wire would make of them, so an {@code Integer} is a
     * {@code Long} and a record is a map with snake_case keys. It binds with the default mapper, which no
     * {@link AsobiJsonCustomizer} has changed.
     *
     * @param id the id
     * @param fields the fields, which are copied
     * @return the entity
     */
    static GameEntity of(String id, Map<String, ? extends @Nullable Object> fields) {
        return Entity.of(id, fields);
    }

    /** {@return the id, which for a player is its player id} */
    String id();

    /**
     * {@return every field} A value is a {@code String}, {@code Long}, {@code Double}, {@code Boolean}, {@code List},
     * {@code Map} or {@code null}.
     */
    Map<String, @Nullable Object> fields();

    /**
     * {@return a text field, or {@code null} if there is no such text}
     *
     * @param field the field's name
     */
    default @Nullable String text(String field) {
        return (fields().get(field) instanceof String text) ? text : null;
    }

    /**
     * {@return a number, whole or not, or {@code NaN} if there is no such number}
     *
     * @param field the field's name
     */
    default double number(String field) {
        return number(field, Double.NaN);
    }

    /**
     * {@return a number, whole or not}
     *
     * @param field the field's name
     * @param fallback what to return if there is no such number
     */
    default double number(String field, double fallback) {
        return (fields().get(field) instanceof Number number) ? number.doubleValue() : fallback;
    }

    /**
     * {@return a number without its fraction}
     *
     * @param field the field's name
     * @param fallback what to return if there is no such number
     */
    default long integer(String field, long fallback) {
        return (fields().get(field) instanceof Number number) ? number.longValue() : fallback;
    }

    /**
     * {@return whether a field is {@code true}}
     *
     * @param field the field's name
     */
    default boolean flag(String field) {
        return Boolean.TRUE.equals(fields().get(field));
    }

    /**
     * {@return a field of any shape, ready to bind}
     *
     * @param field the field's name
     */
    GameData field(String field);

    /** {@return the field {@code x}, or {@code NaN}} */
    default double x() {
        return number("x");
    }

    /** {@return the field {@code y}, or {@code NaN}} */
    default double y() {
        return number("y");
    }

    /**
     * {@return the distance to another entity, or {@code NaN} if either has no position}
     *
     * @param other the other entity
     */
    default double distanceTo(GameEntity other) {
        double dx = other.x() - x();
        double dy = other.y() - y();
        return Math.sqrt(dx * dx + dy * dy);
    }

    /**
     * {@return a copy with one field set}
     *
     * @param field the field's name
     * @param value its new value
     */
    GameEntity with(String field, @Nullable Object value);

    /**
     * {@return the fields and the {@code id}, bound to a type}
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     */
    <T> T as(Class<T> type);

    /**
     * {@return the fields and the {@code id}, bound to a generic type}
     *
     * @param <T> the type to bind to
     * @param type the type to bind to
     */
    <T> T as(ParameterizedTypeReference<T> type);
}
