package dev.asobi.spring.test.internal;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The little of Lua's semantics that shows on the wire. */
final class Lua {

    private Lua() {}

    static boolean isTrue(JsonNode value) {
        return !value.isMissingNode() && !value.isNull() && value.booleanValue(true);
    }

    /** Two integers give an integer. What is not a number counts as 0. */
    static JsonNode add(JsonNode left, JsonNode right) {
        return number(toDouble(left) + toDouble(right), left.isFloatingPointNumber() || right.isFloatingPointNumber());
    }

    static JsonNode number(double value, boolean fractional) {
        ArrayNode nodes = Json.object().arrayNode();
        return fractional ? nodes.numberNode(value) : nodes.numberNode((long) value);
    }

    static double toDouble(JsonNode value) {
        return value.isNumber() ? value.numberValue().doubleValue() : 0;
    }
}
