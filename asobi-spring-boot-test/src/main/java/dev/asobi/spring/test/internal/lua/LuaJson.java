package dev.asobi.spring.test.internal.lua;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;

/**
 * Converts between JSON and Lua as the server does. JSON's null becomes the string "null", and nil the string "nil". A
 * table is a list if it is empty or its first key is an integer, and then all its values are in the list.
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
                flat &= field.getValue().isValueNode()
                        && !field.getValue().isNull()
                        && !field.getValue().isPojo();
            }
            table.source = flat ? json : null;
            return table;
        }
        if (json.isArray()) {
            return new LuaTable(vm)
                    .initialiseFrom(
                            1, json.valueStream().map((item) -> toLua(vm, item)).toArray());
        }
        if (json.isIntegralNumber()) {
            return json.canConvertToLong() ? (Object) json.longValue() : json.bigIntegerValue();
        }
        if (json.isNumber()) {
            return json.numberValue().doubleValue();
        }
        if (json instanceof POJONode kept) {
            return kept.getPojo();
        }
        if (json.isBoolean()) {
            return json.booleanValue();
        }
        return json.isString() ? Lua.bytesOf(json.stringValue()) : "null";
    }

    /**
     * The result may share nodes that were given to {@link #toLua}, so neither may be changed.
     *
     * @throws LuaError for what JSON cannot carry
     */
    public static JsonNode toJson(Object value) {
        return toJson(value, LuaJson::refuse);
    }

    /** The handler of problems for a value that must be sent whole. */
    public static void refuse(String problem) {
        throw new LuaError(problem);
    }

    /**
     * Tells the consumer of each value that JSON cannot carry, and keeps it in a node that {@link #toLua} restores.
     *
     * @throws LuaError for a table that contains itself
     */
    public static JsonNode toJson(Object value, Consumer<String> problems) {
        return toJson(value, problems, 0);
    }

    private static JsonNode toJson(Object value, Consumer<String> problems, int depth) {
        if (value instanceof String text) {
            return isText(text, problems) ? NODES.stringNode(Lua.textOf(text)) : NODES.pojoNode(text);
        }
        if (value instanceof BigInteger number) {
            return NODES.numberNode(number);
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
            return (table.source != null) ? table.source : tableToJson(table, problems, depth + 1);
        }
        if (value == Lua.NIL) {
            return NODES.stringNode("nil");
        }
        problems.accept("a " + Lua.typeOf(value) + " value cannot be sent as JSON");
        return NODES.pojoNode(value);
    }

    private static boolean isText(String bytes, Consumer<String> problems) {
        boolean valid = Lua.isText(bytes);
        if (!valid) {
            problems.accept("a string that is not UTF-8 cannot be sent as JSON"
                    + LuaError.differs(
                            "lower, upper and classes such as %a take each byte for a Latin-1 letter, and sub counts bytes",
                            "write text:gsub('[A-Z]', string.lower), and cut text where utf8.codes ends a character"));
        }
        return valid;
    }

    private static JsonNode tableToJson(LuaTable table, Consumer<String> problems, int depth) {
        if (depth > MAX_DEPTH) {
            throw LuaError.fatal("a table contains itself, or is nested more than " + MAX_DEPTH + " deep");
        }
        List<Object> keys = new ArrayList<>();
        table.forEach((key, value) -> keys.add(key));
        if (!keys.isEmpty() && keys.get(0) instanceof String) {
            ObjectNode object = NODES.objectNode();
            table.forEach((key, value) -> {
                isText((String) key, problems);
                object.set(Lua.textOf((String) key), toJson(value, problems, depth));
            });
            return object;
        }
        if (!keys.isEmpty() && !(keys.get(0) instanceof Long || keys.get(0) instanceof BigInteger)) {
            problems.accept("a table with the key " + LuaError.show(keys.get(0))
                    + " cannot be sent as JSON: use strings or integers as keys");
            return NODES.pojoNode(table);
        }
        // The sort is stable, and only moves 0 and its like ahead of the indexes.
        keys.sort((a, b) -> (a instanceof Number left && b instanceof Number right)
                ? Numbers.compare(left, right)
                : Boolean.compare(b instanceof Number, a instanceof Number));
        ArrayNode array = NODES.arrayNode(keys.size());
        keys.forEach((key) -> array.add(toJson(table.get(key), problems, depth)));
        return array;
    }
}
