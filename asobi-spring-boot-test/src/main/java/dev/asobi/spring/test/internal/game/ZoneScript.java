package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaJson;
import dev.asobi.spring.test.internal.lua.LuaTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A zone's copy of the world's script. Each call gets new tables for the entities, and what it returns replaces them.
 * Any call can throw a {@link ScriptCrash}.
 */
public final class ZoneScript {

    /** The largest number that an ack can carry. */
    public static final long MAX_STAMP = (1L << 53) - 1;

    private final Script script;

    private final Map<String, ObjectNode> entities;

    public ZoneScript(Script script, Map<String, ObjectNode> entities, JsonNode state) {
        this.script = script;
        this.entities = entities;
        if (state.isObject()) {
            script.state = LuaJson.toLua(script.vm, state);
        }
    }

    /** A changed script also gives the zone its new spawn templates. */
    public void reloadIfChanged(Spawner spawner) {
        if (this.script.reloadIfChanged()) {
            JsonNode templates = this.script.ask(Callback.SPAWN_TEMPLATES, new LuaTable(this.script.vm));
            if (!templates.isMissingNode()) {
                spawner.replaceTemplates(templates);
            }
        }
    }

    public void tick() {
        if (!this.script.defines(Callback.ZONE_TICK)) {
            return;
        }
        Object[] results = this.script.call(Callback.ZONE_TICK, toLua(), this.script.state);
        if (results != null) {
            replace(Callback.ZONE_TICK, this.script.required(Callback.ZONE_TICK, results));
            this.script.state = (results.length > 1) ? results[1] : this.script.state;
        }
    }

    /** Applies a tick's inputs, and returns what to acknowledge to each player: the script's number, or the stamp. */
    public Map<String, Long> apply(List<Input> inputs) {
        Map<String, Long> stamped = new LinkedHashMap<>();
        Map<String, Long> reported = new LinkedHashMap<>();
        Object table = toLua();
        for (Input input : inputs) {
            Object[] results = handle(input, table);
            Long consumed = null;
            if (results != null && Lua.at(results, 0) instanceof LuaTable next) {
                table = next;
                consumed = consumed(Lua.at(results, 1));
            } else if (results != null) {
                if (results.length > 0) {
                    this.script.report(Callback.HANDLE_INPUT, "it did not return the entities, so the input is undone");
                }
                this.script.undo();
            }
            if (consumed != null) {
                reported.put(input.playerId(), consumed);
            } else if (input.stamp() >= 0) {
                stamped.merge(input.playerId(), input.stamp(), Math::max);
            }
        }
        // The entities are converted once for all the inputs, so a fault in them has a known cause only if there was
        // one.
        if (inputs.size() != 1) {
            this.script.forgetCause();
        }
        replace(Callback.HANDLE_INPUT, table);
        stamped.putAll(reported);
        return stamped;
    }

    /** Applies what neighbouring zones did to this one's entities. */
    public void affect(JsonNode effects) {
        if (!this.script.defines(Callback.HANDLE_EFFECTS)) {
            this.script.report(Callback.HANDLE_EFFECTS, "it is not defined, so what game.zone.apply sent is dropped");
            return;
        }
        Object[] results = this.script.call(Callback.HANDLE_EFFECTS, effects, toLua());
        if (results != null && results.length > 0) {
            replace(Callback.HANDLE_EFFECTS, results[0]);
        }
    }

    /** Whether the script wants every tick, though its zone is empty. */
    public boolean keepsHot() {
        return Boolean.TRUE.equals(this.script.field("_keep_hot"));
    }

    public JsonNode savedState() {
        return (this.script.state instanceof LuaTable)
                ? this.script.toObject(Callback.ZONE_TICK, this.script.state, LuaJson::refuse)
                : MissingNode.getInstance();
    }

    private Object @Nullable [] handle(Input input, Object entities) {
        if (!this.script.defines(Callback.HANDLE_INPUT)) {
            this.script.report(Callback.HANDLE_INPUT, "it is not defined, so a player's input is dropped");
            return null;
        }
        return this.script.call(Callback.HANDLE_INPUT, input.playerId(), input.value(), entities);
    }

    private @Nullable Long consumed(Object value) {
        if (value instanceof Number number && number.doubleValue() >= 0 && number.longValue() <= MAX_STAMP) {
            return number.longValue();
        }
        if (value != Lua.NIL) {
            this.script.report(Callback.HANDLE_INPUT, "its second result is not a number that can be acknowledged");
        }
        return null;
    }

    private LuaTable toLua() {
        LuaTable table = new LuaTable(this.script.vm);
        this.entities.forEach((id, entity) -> table.set(Lua.bytesOf(id), LuaJson.toLua(this.script.vm, entity)));
        return table;
    }

    private void replace(Callback callback, Object table) {
        ObjectNode next = this.script.toObject(callback, table, LuaJson::refuse);
        this.entities.clear();
        next.forEachEntry((id, entity) -> {
            if (!(entity instanceof ObjectNode fields)) {
                throw this.script.crash(callback, "the entity '" + id + "' is not a table with named fields");
            }
            this.entities.put(id, fields);
        });
    }

    /** A negative stamp means none. */
    public record Input(String playerId, JsonNode value, long stamp) {}
}
