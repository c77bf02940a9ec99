package dev.asobi.spring.test.internal.net;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NumericNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and builds JSON. */
public final class Json {

    // One node type for all integers, so that equal values are equal nodes.
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    /** The mapper itself would refuse an integer that is too large for a long, which the real server reads. */
    private static final ObjectReader READER = MAPPER.reader()
            .without(DeserializationFeature.USE_LONG_FOR_INTS)
            .with(new JsonNodeFactory() {
                @Override
                public NumericNode numberNode(int value) {
                    return numberNode((long) value);
                }
            });

    private Json() {}

    /** Returns the missing node for anything that is not JSON. */
    public static JsonNode parse(byte[] json) {
        try {
            return READER.readTree(json);
        } catch (JacksonException ex) {
            return MissingNode.getInstance();
        }
    }

    public static JsonNode parse(String json) {
        return parse(json.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static byte[] bytes(Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ObjectNode object(String key, Object value) {
        return object().set(key, tree(value));
    }

    public static ObjectNode success() {
        return object().put("success", true);
    }

    public static @Nullable String text(JsonNode object, String field) {
        return object.path(field).stringValue(null);
    }

    public static int utf8Length(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
