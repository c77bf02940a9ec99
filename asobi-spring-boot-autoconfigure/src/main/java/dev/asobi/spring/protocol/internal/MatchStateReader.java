package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Finds the tick and the entities in a match state. The game defines a state's shape, so this goes by convention:
 * {@code tick}, and {@code entities} or else {@code players}, as a list or as a map by id.
 */
final class MatchStateReader {

    private MatchStateReader() {}

    /** Reads a state from a parser that is at its first token. */
    static MatchState read(JsonParser parser, GameData state, AsobiJson json) {
        if (!parser.hasToken(JsonToken.START_OBJECT)) {
            return new MatchState(null, List.of(), state);
        }
        Long tick = null;
        List<GameEntity> entities = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken value = parser.nextToken();
            if (name.equals("entities") || (name.equals("players") && entities == null)) {
                entities = readEntities(parser, json);
            } else if (name.equals("tick") && value.isNumeric()) {
                tick = parser.getNumberValue().longValue();
            } else {
                parser.skipChildren();
            }
        }
        return new MatchState(tick, (entities != null) ? entities : List.of(), state);
    }

    private static List<GameEntity> readEntities(JsonParser parser, AsobiJson json) {
        List<GameEntity> entities = new ArrayList<>();
        FieldMap.Builder builder = new FieldMap.Builder();
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            for (String id = parser.nextName(); id != null; id = parser.nextName()) {
                parser.nextToken();
                entities.add(new Entity(id, readFields(parser, builder), json));
            }
        } else if (parser.hasToken(JsonToken.START_ARRAY)) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                String bare = parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : null;
                FieldMap fields = readFields(parser, builder);
                entities.add(new Entity(idOf((bare != null) ? bare : fields.get("id"), entities.size()), fields, json));
            }
        }
        return List.copyOf(entities);
    }

    private static String idOf(@Nullable Object id, int position) {
        return String.valueOf((id instanceof String || id instanceof Number) ? id : position);
    }

    private static FieldMap readFields(JsonParser parser, FieldMap.Builder builder) {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            PlainValues.readEntries(parser, builder::put);
            return builder.build();
        }
        parser.skipChildren();
        return FieldMap.EMPTY;
    }
}
