package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** One entity's part of a {@code world.tick}. */
record EntityUpdate(Op op, String id, ObjectNode fields) {

    static List<EntityUpdate> adds(Map<String, ObjectNode> entities) {
        return entities.entrySet().stream()
                .map(entity -> new EntityUpdate(Op.ADD, entity.getKey(), entity.getValue()))
                .toList();
    }

    static EntityUpdate removal(String id) {
        return new EntityUpdate(Op.REMOVE, id, Json.object());
    }

    /** What takes one table to another. A field that was deleted is not reported. */
    static List<EntityUpdate> between(Map<String, ObjectNode> before, Map<String, ObjectNode> after) {
        List<EntityUpdate> updates = new ArrayList<>();
        after.forEach((id, entity) -> {
            ObjectNode old = before.get(id);
            if (old == null) {
                updates.add(new EntityUpdate(Op.ADD, id, entity));
            } else if (old != entity) {
                ObjectNode changed = Json.object();
                entity.forEachEntry((name, value) -> {
                    if (!value.equals(old.get(name))) {
                        changed.set(name, value);
                    }
                });
                if (!changed.isEmpty()) {
                    updates.add(new EntityUpdate(Op.UPDATE, id, changed));
                }
            }
        });
        before.keySet().stream()
                .filter(id -> !after.containsKey(id))
                .map(EntityUpdate::removal)
                .forEach(updates::add);
        return updates;
    }

    enum Op {
        ADD("a", 0),
        UPDATE("u", 1),
        REMOVE("r", 2);

        final String letter;

        final int code;

        Op(String letter, int code) {
            this.letter = letter;
            this.code = code;
        }
    }
}
