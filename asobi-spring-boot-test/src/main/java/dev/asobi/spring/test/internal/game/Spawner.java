package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes one zone's entities from templates, and brings back those that were despawned. */
public final class Spawner {

    private final Map<String, Origin> origins = new HashMap<>();

    /** A template's {@code max_respawns} is held against all its spawns in the zone, the first ones too. */
    private final Map<String, Integer> spawns = new HashMap<>();

    private final List<Respawn> pending = new ArrayList<>();

    private JsonNode templates;

    private final RandomGenerator random;

    public Spawner(JsonNode templates, RandomGenerator random) {
        this.templates = templates;
        this.random = random;
    }

    void replaceTemplates(JsonNode templates) {
        this.templates = templates;
    }

    public boolean knows(String template) {
        return this.templates.path(template).isContainer();
    }

    public ObjectNode spawn(String id, Origin origin, JsonNode overrides) {
        JsonNode template = this.templates.path(origin.template());
        ObjectNode entity = Json.object();
        template.path("base_state").forEachEntry(entity::set);
        overrides.forEachEntry(entity::set);
        this.origins.put(id, origin);
        this.spawns.merge(origin.template(), 1, Integer::sum);
        return entity.set("x", origin.x())
                .set("y", origin.y())
                .put("type", template.path("type").asString("npc"));
    }

    public void despawned(String id, long now) {
        Origin origin = this.origins.get(id);
        if (origin == null) {
            return;
        }
        JsonNode rule = this.templates.path(origin.template()).path("respawn");
        if (rule.isContainer()
                && this.spawns.getOrDefault(origin.template(), 0)
                        < rule.path("max_respawns").asLong(Long.MAX_VALUE)) {
            long jitter = rule.path("jitter").asLong(0);
            long delay = rule.path("delay").asLong(0) + ((jitter > 0) ? this.random.nextLong(jitter) + 1 : 0);
            this.pending.add(new Respawn(id, origin, now + delay));
        } else {
            this.origins.remove(id);
        }
    }

    /** An entity returns under its id and where it began, without what its spawn overrode. */
    public void respawn(long now, BiConsumer<String, ObjectNode> zone) {
        for (Respawn respawn : List.copyOf(this.pending)) {
            if (respawn.at() <= now) {
                this.pending.remove(respawn);
                zone.accept(respawn.id(), spawn(respawn.id(), respawn.origin(), MissingNode.getInstance()));
            }
        }
    }

    public boolean isWaiting() {
        return !this.pending.isEmpty();
    }

    /** What an entity was made from, and where. */
    public record Origin(String template, JsonNode x, JsonNode y) {}

    private record Respawn(String id, Origin origin, long at) {}
}
