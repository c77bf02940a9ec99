package dev.asobi.spring.protocol.internal;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.util.Assert;
import tools.jackson.core.JsonParser;

/** The one implementation of {@link GameEntity}. */
public final class Entity implements GameEntity {

    private final String id;

    private final FieldMap fields;

    private final AsobiJson json;

    Entity(String id, FieldMap fields, AsobiJson json) {
        this.id = id;
        this.fields = fields;
        this.json = json;
    }

    /** Creates the entity that a decoded update adds. */
    public static Entity of(WorldTick.Update update, AsobiJson json) {
        return new Entity(update.id(), (FieldMap) update.fields(), json);
    }

    /** Creates an entity that belongs to no application. */
    public static Entity of(String id, Map<String, ? extends @Nullable Object> fields) {
        Assert.notNull(id, "'id' must not be null");
        Entity entity = new Entity(id, FieldMap.EMPTY, AsobiJson.defaults());
        for (Map.Entry<String, ? extends @Nullable Object> field : fields.entrySet()) {
            entity = entity.with(field.getKey(), field.getValue());
        }
        return entity;
    }

    /** Returns this entity after a decoded update. */
    public Entity after(WorldTick.Update update) {
        return new Entity(this.id, this.fields.merge((FieldMap) update.fields()), this.json);
    }

    /** Returns about how much heap it takes. */
    public long heapSize() {
        return HeapSizes.ofEntity(this.id, this.fields);
    }

    @Override
    public String id() {
        return this.id;
    }

    @Override
    public Map<String, @Nullable Object> fields() {
        return this.fields;
    }

    @Override
    public GameData field(String field) {
        return Payload.of(this.json, () -> this.fields.get(field));
    }

    @Override
    public Entity with(String field, @Nullable Object value) {
        Object plain = (value == null || value instanceof String || value instanceof Double || value instanceof Long)
                ? value
                : plain(value);
        return new Entity(
                this.id,
                this.fields.merge(new FieldMap.Builder().put(field, plain).build()),
                this.json);
    }

    private @Nullable Object plain(Object value) {
        try (JsonParser parser = this.json.protocol().createParser(this.json.write(value))) {
            parser.nextToken();
            return PlainValues.read(parser);
        }
    }

    @Override
    public <T> T as(Class<T> type) {
        return Payload.of(this.json, this::withId).as(type);
    }

    @Override
    public <T> T as(ParameterizedTypeReference<T> type) {
        return Payload.of(this.json, this::withId).as(type);
    }

    /** Returns the entity as it is written to JSON. */
    @JsonValue
    public Map<String, @Nullable Object> withId() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(this.fields);
        all.put("id", this.id);
        return all;
    }

    /** Returns whether the two are equal and also bind alike, which those of two applications need not. */
    public boolean isInterchangeableWith(Entity other) {
        return this.json == other.json && equals(other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Entity entity && this.id.equals(entity.id) && this.fields.equals(entity.fields));
    }

    @Override
    public int hashCode() {
        return 31 * this.id.hashCode() + this.fields.hashCode();
    }

    @Override
    public String toString() {
        return this.id + this.fields;
    }
}
