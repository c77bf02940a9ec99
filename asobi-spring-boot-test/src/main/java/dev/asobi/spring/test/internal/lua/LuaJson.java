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

    /** What the server keeps for even the smallest value that is sent. */
    private static final int BYTES_PER_SEND = 200;

    private final Consumer<String> problems;

    /** The estimated size so far. A table or string counts each time that it occurs, since JSON cannot share one. */
    private long bytes;

    private LuaJson(Consumer<String> problems) {
        this.problems = problems;
    }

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

    /** The handler of problems for a value that must be sent whole. */
    public static void refuse(String problem) {
        throw new LuaError(problem);
    }

    /**
     * Tells the consumer of each value that JSON cannot carry, and keeps it in a node that {@link #toLua} restores. The
     * result may share nodes that were given to {@link #toLua}, so neither may be changed.
     *
     * @throws LuaError for a table that contains itself, or a value that is too large
     */
    public static JsonNode toJson(Object value, Consumer<String> problems) {
        return new LuaJson(problems).convert(value, 0);
    }

    /** Like {@link #toJson}, but all that one call of the script sends shares the limit, so that no queue grows without end. */
    public static JsonNode toSentJson(LuaVm vm, Object value, Consumer<String> problems) {
        LuaJson conversion = new LuaJson(problems);
        conversion.count(vm.budget.bytesSent + BYTES_PER_SEND);
        JsonNode json = conversion.convert(value, 0);
        vm.budget.bytesSent = conversion.bytes;
        return json;
    }

    private JsonNode convert(Object value, int depth) {
        if (value instanceof String text) {
            count(text.length());
            return isText(text) ? NODES.stringNode(Lua.textOf(text)) : NODES.pojoNode(text);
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
            return (table.source != null) ? table.source : tableToJson(table, depth + 1);
        }
        if (value == Lua.NIL) {
            return NODES.stringNode("nil");
        }
        this.problems.accept("a " + Lua.typeOf(value) + " value cannot be sent as JSON");
        return NODES.pojoNode(value);
    }

    private boolean isText(String text) {
        boolean valid = Lua.isText(text);
        if (!valid) {
            this.problems.accept("a string that is not UTF-8 cannot be sent as JSON"
                    + LuaError.differs(
                            "lower, upper and classes such as %a take each byte for a Latin-1 letter, and sub counts bytes",
                            "write text:gsub('[A-Z]', string.lower), and cut text where utf8.codes ends a character"));
        }
        return valid;
    }

    private JsonNode tableToJson(LuaTable table, int depth) {
        if (depth > MAX_DEPTH) {
            throw LuaError.fatal("a table contains itself, or is nested more than " + MAX_DEPTH + " deep");
        }
        count(Budget.bytesOf(table));
        List<Object> keys = new ArrayList<>();
        table.forEach((key, value) -> keys.add(key));
        if (!keys.isEmpty() && keys.get(0) instanceof String) {
            ObjectNode object = NODES.objectNode();
            table.forEach((key, value) -> {
                isText((String) key);
                object.set(Lua.textOf((String) key), convert(value, depth));
            });
            return object;
        }
        if (!keys.isEmpty() && !(keys.get(0) instanceof Long || keys.get(0) instanceof BigInteger)) {
            this.problems.accept("a table with the key " + LuaError.show(keys.get(0))
                    + " cannot be sent as JSON: use strings or integers as keys");
            return NODES.pojoNode(table);
        }
        // The sort is stable, and only moves 0 and its like ahead of the indexes.
        keys.sort((a, b) -> (a instanceof Number left && b instanceof Number right)
                ? Numbers.compare(left, right)
                : Boolean.compare(b instanceof Number, a instanceof Number));
        ArrayNode array = NODES.arrayNode(keys.size());
        keys.forEach((key) -> array.add(convert(table.get(key), depth)));
        return array;
    }

    private void count(long more) {
        this.bytes += more;
        if (this.bytes > Budget.MAX_LIVE_BYTES) {
            throw LuaError.fatal("what the script sends would take more than " + (Budget.MAX_LIVE_BYTES >> 20)
                    + " MiB as JSON, which is the embedded server's limit");
        }
    }
}
