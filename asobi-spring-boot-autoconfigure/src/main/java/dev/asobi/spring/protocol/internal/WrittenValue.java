package dev.asobi.spring.protocol.internal;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A game's value as JSON, which can take on the spelling of the stored value that it replaces. It knows which of its
 * objects are records or beans, since only their keys are names. A map's keys are data, and are never respelt.
 */
public final class WrittenValue {

    private final IdentityHashMap<JsonNode, Object> beans = new IdentityHashMap<>();

    private final JsonNode tree;

    public WrittenValue(Object value, AsobiJson json) {
        Map<JsonPointer, Object> found = new HashMap<>();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            try (JsonGenerator generator = new BeanFinder(json.game().createGenerator(text), found)) {
                json.game().writeValue(generator, value);
            }
            this.tree = json.protocol()
                    .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .readTree(text.toByteArray());
        } catch (JacksonException ex) {
            throw AsobiJson.unwritable(value.getClass().getName(), ex);
        }
        found.forEach((pointer, bean) -> this.beans.put(this.tree.at(pointer), bean));
    }

    /** Returns the value as the mapper spells it. */
    public JsonNode tree() {
        return this.tree;
    }

    /** Returns whether a stored value could have any of its keys in another spelling. */
    public boolean hasPropertyNames() {
        return !this.beans.isEmpty();
    }

    /** Returns the value with its keys spelt as in the stored one. */
    public JsonNode spelledLike(JsonNode stored) {
        return spell(this.tree, stored, KeyStyle.SNAKE);
    }

    /** Spells a part of this value, given the stored part in its place and the style of what surrounds that. */
    JsonNode spell(JsonNode part, JsonNode stored, KeyStyle outer) {
        if (part.isArray()) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            for (int i = 0; i < part.size(); i++) {
                array.add(spell(part.get(i), stored.path(Math.min(i, stored.size() - 1)), outer));
            }
            return array;
        }
        if (!part.isObject()) {
            return part;
        }
        KeyStyle style = styleOf(part, stored, outer);
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        part.forEachEntry((key, value) -> {
            String name = keyIn(stored, part, key, style);
            object.set(name, spell(value, exampleFor(name, part, stored), style));
        });
        return object;
    }

    /** Returns the stored value under a key. A new entry of a map is spelt like another of its entries. */
    JsonNode exampleFor(String storedKey, JsonNode object, JsonNode stored) {
        return (stored.has(storedKey) || typeOf(object) != null)
                ? stored.path(storedKey)
                : stored.valueStream().findFirst().orElse(stored.path(storedKey));
    }

    KeyStyle styleOf(JsonNode object, JsonNode stored, KeyStyle outer) {
        return (typeOf(object) != null) ? outer.orThatOf(stored.propertyNames()) : outer;
    }

    /** Returns the record or bean class from which an object of this value was written. */
    @Nullable
    Class<?> typeOf(JsonNode object) {
        Object bean = this.beans.get(object);
        return (bean != null) ? bean.getClass() : null;
    }

    /** Says whether an object of this value and one of another were written from the same instance. */
    boolean isSameInstance(JsonNode object, WrittenValue other, JsonNode otherObject) {
        Object bean = this.beans.get(object);
        return bean != null && bean == other.beans.get(otherObject);
    }

    /** Returns the key that a stored object has for a key of this value's object, or else the one that it should get. */
    String keyIn(JsonNode stored, JsonNode object, String key, KeyStyle style) {
        Class<?> type = typeOf(object);
        if (type == null || stored.has(key)) {
            return key;
        }
        Field field = fieldFor(type, key);
        List<String> names = new ArrayList<>(List.of(key));
        JsonAlias aliases = (field != null) ? field.getAnnotation(JsonAlias.class) : null;
        if (aliases != null) {
            names.addAll(List.of(aliases.value()));
        }
        names.replaceAll(KeyStyle::canonical);
        for (String candidate : stored.propertyNames()) {
            if (!object.has(candidate) && names.contains(KeyStyle.canonical(candidate))) {
                return candidate;
            }
        }
        String styled = (field != null && declaredName(field).isEmpty()) ? style.spell(field.getName()) : key;
        return object.has(styled) ? key : styled;
    }

    private static @Nullable Field fieldFor(Class<?> type, String key) {
        List<Field> found = new ArrayList<>();
        ReflectionUtils.doWithFields(type, found::add, (field) -> {
            String declared = declaredName(field);
            return !Modifier.isStatic(field.getModifiers())
                    && key.equals(declared.isEmpty() ? KeyStyle.SNAKE.spell(field.getName()) : declared);
        });
        return found.isEmpty() ? null : found.get(0);
    }

    private static String declaredName(Field field) {
        JsonProperty property = field.getAnnotation(JsonProperty.class);
        return (property != null) ? property.value() : "";
    }

    private static final class BeanFinder extends JsonGeneratorDelegate {

        private final Map<JsonPointer, Object> beans;

        BeanFinder(JsonGenerator generator, Map<JsonPointer, Object> beans) {
            super(generator, false);
            this.beans = beans;
        }

        @Override
        public JsonGenerator writeStartObject(@Nullable Object source) {
            super.writeStartObject(source);
            if (source != null && !(source instanceof Map) && !(source instanceof JsonNode)) {
                this.beans.put(streamWriteContext().pathAsPointer(), source);
            }
            return this;
        }
    }
}
