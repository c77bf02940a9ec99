package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The functions of {@code game.spatial}. */
public final class Spatial {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final Comparator<ObjectNode> NEAREST =
            Comparator.comparingDouble((hit) -> hit.path("distance").doubleValue());

    private Spatial() {}

    /** Adds the functions that work on what they are given. */
    public static void addTo(GameApi api) {
        api.add("spatial.distance", "tt", (call) -> NODES.numberNode(distance(call)))
                .add("spatial.in_range", "ttn", (call) -> NODES.booleanNode(distance(call) <= call.number(2)))
                .add("spatial.query_radius", "tnnn|tnnn.", (call) -> withinRadius(call.get(0), call.from(1)))
                .add(
                        "spatial.nearest",
                        "tnnn|tnnn.",
                        (call) -> list(measured(call.get(0), call.from(1)).sorted(NEAREST), (long) call.number(3)));
    }

    /** Adds the functions of a zone, which can see the edges of its neighbours. */
    public static void addTo(GameApi api, Supplier<JsonNode> neighbours) {
        api.add("spatial.neighbours_radius", "nnn|nnn.", (call) -> withinRadius(neighbours.get(), call))
                .add("spatial.neighbours_rect", "nnnn|nnnn.", (call) -> withinRectangle(neighbours.get(), call))
                .add("spatial.query_radius", "nnn", Spatial::askOwnZone)
                .add("spatial.query_rect", "nnnn", Spatial::askOwnZone);
    }

    static boolean hasPosition(JsonNode entity) {
        return entity.path("x").isNumber() && entity.path("y").isNumber();
    }

    static double x(JsonNode entity) {
        return entity.path("x").asDouble(0);
    }

    static double y(JsonNode entity) {
        return entity.path("y").asDouble(0);
    }

    private static JsonNode askOwnZone(GameApi.Call call) {
        throw new LuaError("game." + call.name() + " without entities fails on Asobi, where the zone would wait for"
                + " itself: use game.spatial.query_radius(entities, x, y, radius)");
    }

    private static double distance(GameApi.Call call) {
        if (!hasPosition(call.get(0)) || !hasPosition(call.get(1))) {
            throw new LuaError("game." + call.name() + " needs two tables with a numeric x and y");
        }
        return distance(call.get(0), x(call.get(1)), y(call.get(1)));
    }

    private static double distance(JsonNode entity, double x, double y) {
        double dx = x(entity) - x;
        double dy = y(entity) - y;
        return Math.sqrt(dx * dx + dy * dy);
    }

    /** The query is x, y, a radius and options. */
    private static JsonNode withinRadius(JsonNode entities, GameApi.Call query) {
        List<ObjectNode> hits = reversed(measured(entities, query)
                .filter((hit) -> hit.path("distance").doubleValue() <= Math.abs(query.number(2))));
        String order = query.get(3).path("sort").stringValue("");
        if (order.equals("nearest") || order.equals("farthest")) {
            hits.sort(order.equals("nearest") ? NEAREST : NEAREST.reversed());
        }
        return list(hits.stream(), query.get(3).path("max_results").asLong(-1));
    }

    private static JsonNode withinRectangle(JsonNode entities, GameApi.Call query) {
        List<ObjectNode> hits = reversed(candidates(entities, query.get(4)).filter((hit) -> {
            JsonNode at = hit.path("entity");
            return x(at) >= query.number(0)
                    && y(at) >= query.number(1)
                    && x(at) <= query.number(2)
                    && y(at) <= query.number(3);
        }));
        return list(hits.stream(), query.get(4).path("max_results").asLong(-1));
    }

    private static Stream<ObjectNode> measured(JsonNode entities, GameApi.Call query) {
        return candidates(entities, query.get(3))
                .map((hit) -> hit.put("distance", distance(hit.path("entity"), query.number(0), query.number(1))));
    }

    private static Stream<ObjectNode> candidates(JsonNode entities, JsonNode options) {
        JsonNode types = options.path("type");
        return entities.propertyStream()
                .filter((entity) -> hasPosition(entity.getValue())
                        && (types.isMissingNode()
                                || names(types, entity.getValue().path("type")))
                        && !names(options.path("exclude"), NODES.stringNode(entity.getKey())))
                .map((entity) -> NODES.objectNode().put("id", entity.getKey()).set("entity", entity.getValue()));
    }

    private static boolean names(JsonNode oneOrMany, JsonNode name) {
        return oneOrMany.equals(name) || oneOrMany.valueStream().anyMatch(name::equals);
    }

    /** Unless they are sorted, the server's results run from the last id to the first. */
    private static List<ObjectNode> reversed(Stream<ObjectNode> hits) {
        List<ObjectNode> list = new ArrayList<>(hits.toList());
        Collections.reverse(list);
        return list;
    }

    private static JsonNode list(Stream<ObjectNode> hits, long limit) {
        return NODES.arrayNode()
                .addAll(hits.limit((limit < 0) ? Long.MAX_VALUE : limit).toList());
    }
}
