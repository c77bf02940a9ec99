package dev.asobi.spring.test.internal.puppet;

import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a puppet has heard of a world: one table for each zone, since an entity that crosses is in two for a while. */
final class PuppetView {

    private final Map<JsonNode, Map<String, KnownEntity>> zones = new LinkedHashMap<>();

    private long adds;

    void apply(JsonNode tick) {
        JsonNode zone = tick.path("zone");
        if (!tick.has("frame_seq")) {
            this.zones.remove(zone);
            return;
        }
        if (tick.path("kf").booleanValue(false)) {
            this.zones.put(zone, new LinkedHashMap<>());
        }
        Map<String, KnownEntity> table = this.zones.get(zone);
        if (table == null) {
            return;
        }
        for (JsonNode update : tick.path("updates")) {
            String id = update.path("id").asString();
            String op = update.path("op").asString();
            ObjectNode fields = ((ObjectNode) update).without("op");
            KnownEntity known = table.get(id);
            if (op.equals("r")) {
                table.remove(id);
            } else if (op.equals("a")) {
                table.put(id, new KnownEntity(fields, ++this.adds));
            } else if (known != null) {
                known.fields().setAll(fields);
            }
        }
    }

    /** Returns copies. Of an entity in two zones, the later add is the true one. */
    Map<String, JsonNode> entities() {
        Map<String, KnownEntity> newest = new LinkedHashMap<>();
        this.zones
                .values()
                .forEach(table -> table.forEach((id, known) ->
                        newest.merge(id, known, (one, other) -> (one.add() > other.add()) ? one : other)));
        Map<String, JsonNode> entities = new LinkedHashMap<>();
        newest.forEach((id, known) -> entities.put(id, known.fields().deepCopy()));
        return entities;
    }

    void clear() {
        this.zones.clear();
    }

    private record KnownEntity(ObjectNode fields, long add) {}
}
