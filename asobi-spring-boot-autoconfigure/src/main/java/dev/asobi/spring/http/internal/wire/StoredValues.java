package dev.asobi.spring.http.internal.wire;

import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.Payload;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Boxes the values that the server's database would change: it parses a bare string as JSON or crashes on it, and turns
 * null into an empty object. The box is a stored format, and its key carries the version.
 */
public final class StoredValues {

    private static final String BOX = "$asobi_value_v1";

    private StoredValues() {}

    public static JsonNode box(JsonNode value) {
        boolean fragile = value.isString() || value.isBinary() || value.isNull() || isBox(value);
        return fragile ? JsonNodeFactory.instance.objectNode().set(BOX, value) : value;
    }

    private static boolean isBox(JsonNode value) {
        return value.size() == 1 && value.has(BOX);
    }

    /** Reads a stored value, out of its box if it has one. */
    public static final class Reader extends ValueDeserializer<GameData> {

        @Override
        public GameData deserialize(JsonParser parser, DeserializationContext context) {
            GameData data = context.readValue(parser, GameData.class);
            // Only a box is read as a tree, which for other values could take twenty times their room.
            if (!((Payload) data).startsWithKey(BOX)) {
                return data;
            }
            JsonNode stored = data.json();
            JsonNode value = isBox(stored) ? stored.get(BOX) : stored;
            return value.isNull() ? getNullValue(context) : context.readTreeAsValue(value, GameData.class);
        }

        @Override
        public GameData getNullValue(DeserializationContext context) {
            return (GameData) context.findRootValueDeserializer(context.constructType(GameData.class))
                    .getNullValue(context);
        }
    }
}
