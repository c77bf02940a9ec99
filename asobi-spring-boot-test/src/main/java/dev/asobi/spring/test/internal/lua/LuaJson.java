package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Converts between JSON and Lua as the server does. JSON's null becomes the string "null", and nil the string "nil". A
 * table is a list if it is empty or has any numeric key, and then all its values are in the list.
 */
public final class LuaJson {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final int MAX_DEPTH = 64;

    private LuaJson() {}

    public static Object toLua(LuaVm vm, JsonNode json) {
        if (json.isObject()) {
            LuaTable table = new LuaTable(vm);
            boolean flat = !json.isEmpty();
            for (Map.Entry<String, JsonNode> field : json.properties()) {
                table.set(Lua.bytesOf(field.getKey()), toLua(vm, field.getValue()));
                flat &= field.getValue().isValueNode() && !field.getValue().isNull();
            }
            table.source = flat ? json : null;
            return table;
        }
        if (json.isArray()) {
            return TableLibrary.fill(
                    new LuaTable(vm),
                    1,
                    json.valueStream().map((item) -> toLua(vm, item)).toArray());
        }
        if (json.isNumber()) {
            return (json.isIntegralNumber() && json.canConvertToLong())
                    ? (Object) json.longValue()
                    : (Object) json.numberValue().doubleValue();
        }
        if (json.isBoolean()) {
            return json.booleanValue();
        }
        return json.isString() ? Lua.bytesOf(json.stringValue()) : "null";
    }

    /**
     * The result may share nodes that were given to {@link #toLua}, so neither may be changed.
     *
     * @throws LuaError for a function, or a table that contains itself
     */
    public static JsonNode toJson(Object value) {
        return toJson(value, 0);
    }

    private static JsonNode toJson(Object value, int depth) {
        if (value instanceof String text) {
            return NODES.stringNode(Lua.textOf(text));
        }
        if (value instanceof Long number) {
            return NODES.numberNode(number.longValue());
        }
        if (value instanceof Double number) {
            return NODES.numberNode(number.doubleValue());
        }
        if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        }
        if (value instanceof LuaTable table) {
            return (table.source != null) ? table.source : tableToJson(table, depth + 1);
        }
        if (value == Lua.NIL) {
            return NODES.stringNode("nil");
        }
        throw new LuaError("a " + Lua.typeOf(value) + " value cannot be sent as JSON");
    }

    private static JsonNode tableToJson(LuaTable table, int depth) {
        if (depth > MAX_DEPTH) {
            throw new LuaError("a table contains itself, or is nested more than " + MAX_DEPTH + " deep");
        }
        List<Object> keys = new ArrayList<>();
        table.forEach((key, value) -> keys.add(key));
        if (!keys.isEmpty() && keys.get(0) instanceof String) {
            ObjectNode object = NODES.objectNode();
            table.forEach((key, value) -> object.set(Lua.textOf((String) key), toJson(value, depth)));
            return object;
        }
        // The sort is stable, and only moves 0 and its like ahead of the indexes.
        keys.sort((a, b) -> (a instanceof Number left && b instanceof Number right)
                ? Operators.compare(left, right)
                : Boolean.compare(b instanceof Number, a instanceof Number));
        ArrayNode array = NODES.arrayNode(keys.size());
        keys.forEach((key) -> array.add(toJson(table.get(key), depth)));
        return array;
    }
}
