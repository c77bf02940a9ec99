package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** Finds the tick and the entities in a game's match state, where it has them. */
final class MatchStates {

    private MatchStates() {}

    static MatchState of(JsonNode state, AsobiJson json) {
        JsonNode roster = state.has("entities") ? state.path("entities") : state.path("players");
        List<GameEntity> entities = new ArrayList<>(roster.size());
        if (roster.isArray()) {
            for (JsonNode member : roster) {
                JsonNode id = member.isObject() ? member.path("id") : member;
                boolean named = id.isString() || (id.isNumber() && member.isObject());
                entities.add(entity(named ? id.asString() : String.valueOf(entities.size()), member, json));
            }
        } else {
            roster.properties().forEach((member) -> entities.add(entity(member.getKey(), member.getValue(), json)));
        }
        JsonNode tick = state.path("tick");
        return new MatchState(
                tick.isNumber() ? tick.numberValue().longValue() : null, List.copyOf(entities), json.payload(state));
    }

    private static GameEntity entity(String id, JsonNode fields, AsobiJson json) {
        if (!fields.isObject()) {
            return new Entity(id, FieldMap.EMPTY, json);
        }
        try (JsonParser parser = json.protocol().treeAsTokens(fields)) {
            parser.nextToken();
            return new Entity(id, PlainValues.readObject(parser), json);
        }
    }
}
