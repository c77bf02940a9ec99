package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.net.Ids;
import java.util.Comparator;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The functions of {@code game.spatial}. */
public final class Spatial {

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** Erlang keeps a map of up to this many keys sorted, and a larger one in the order of their hashes. */
    private static final int LARGEST_SORTED_MAP = 32;

    private static final Comparator<ObjectNode> NEAREST =
            Comparator.comparingDouble((hit) -> hit.path("distance").doubleValue());

    private final Ids ids;

    /** Drawn from the ids, which follow the seed, when the first large table needs it. */
    private @Nullable Integer salt;

    public Spatial(Ids ids) {
        this.ids = ids;
    }

    /** Adds the functions that work on what they are given. */
    void addTo(GameApi api) {
        api.add("spatial.distance", "tt", (call) -> between(call, (squared) -> NODES.numberNode(Math.sqrt(squared))));
        api.add("spatial.in_range", "ttn", Spatial::inRange);
        api.add("spatial.query_radius", "tnnn.?", byId((call) -> withinRadius(call.get(0), call.from(1))));
        api.add("spatial.nearest", "tnnn.?", byId(this::nearest));
    }

    /** Adds the functions of a zone, which can see the edges of its neighbours. */
    public void addTo(GameApi api, Supplier<JsonNode> neighbours) {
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

    /** Refuses a list where a function takes a table of entities by their ids. */
    private static Function<GameApi.Call, JsonNode> byId(Function<GameApi.Call, JsonNode> function) {
        return (call) -> (call.get(0).isPojo()
                        || (call.get(0).isArray() && !call.get(0).isEmpty()))
                ? GameApi.error("game." + call.name() + " needs a table of entities by their ids, and not a list")
                : function.apply(call);
    }

    private static JsonNode between(GameApi.Call call, DoubleFunction<JsonNode> ofSquaredDistance) {
        if (!call.get(0).isObject() || !call.get(1).isObject()) {
            return GameApi.error("game." + call.name() + " needs two tables with named fields");
        }
        if (!hasPosition(call.get(0)) || !hasPosition(call.get(1))) {
            throw LuaError.fatal("game." + call.name() + " needs two tables with a numeric x and y");
        }
        return ofSquaredDistance.apply(squaredDistance(call.get(0), x(call.get(1)), y(call.get(1))));
    }

    private static JsonNode inRange(GameApi.Call call) {
        return between(call, (squared) -> NODES.booleanNode(squared <= call.number(2) * call.number(2)));
    }

    private static double squaredDistance(JsonNode entity, double x, double y) {
        double dx = x(entity) - x;
        double dy = y(entity) - y;
        return dx * dx + dy * dy;
    }

    private JsonNode nearest(GameApi.Call call) {
        long count = (long) call.number(3);
        return list(
                measured(candidates(call.get(0), call.get(4)), call.from(1)).sorted(NEAREST),
                (count < 0) ? Long.MAX_VALUE : count);
    }

    /** The query is x, y, a radius and options. */
    private JsonNode withinRadius(JsonNode entities, GameApi.Call query) {
        double limit = query.number(2) * query.number(2);
        Stream<ObjectNode> hits = measured(
                candidates(entities, query.get(3))
                        .filter((hit) ->
                                squaredDistance(hit.path("entity"), query.number(0), query.number(1)) <= limit),
                query);
        Stream<ObjectNode> sorted = switch (query.get(3).path("sort").stringValue("")) {
            case "nearest" -> hits.sorted(NEAREST);
            case "farthest" -> hits.sorted(NEAREST.reversed());
            default -> hits;
        };
        return list(sorted, maxResults(query.get(3)));
    }

    private JsonNode withinRectangle(JsonNode entities, GameApi.Call query) {
        Stream<ObjectNode> hits = candidates(entities, query.get(4)).filter((hit) -> {
            JsonNode at = hit.path("entity");
            return x(at) >= query.number(0)
                    && y(at) >= query.number(1)
                    && x(at) <= query.number(2)
                    && y(at) <= query.number(3);
        });
        return list(hits, maxResults(query.get(4)));
    }

    private static Stream<ObjectNode> measured(Stream<ObjectNode> hits, GameApi.Call query) {
        return hits.map((hit) ->
                hit.put("distance", Math.sqrt(squaredDistance(hit.path("entity"), query.number(0), query.number(1)))));
    }

    /** In the order of unsorted results, and of ties. An option of the wrong type is ignored. */
    private Stream<ObjectNode> candidates(JsonNode entities, JsonNode options) {
        JsonNode types = options.path("type");
        boolean anyType = !types.isString() && !types.isArray();
        return entities.propertyStream()
                .filter((entity) -> hasPosition(entity.getValue())
                        && (anyType || names(types, entity.getValue().path("type")))
                        && !names(options.path("exclude"), NODES.stringNode(entity.getKey())))
                .sorted(Map.Entry.comparingByKey(idOrder(entities.size())))
                .map((entity) -> NODES.objectNode().put("id", entity.getKey()).set("entity", entity.getValue()));
    }

    /** From the last id to the first. A hash order follows the seed instead, so that no test can rely on it. */
    private Comparator<String> idOrder(int entities) {
        if (entities <= LARGEST_SORTED_MAP) {
            return Comparator.reverseOrder();
        }
        this.salt = (this.salt != null) ? this.salt : this.ids.next().hashCode();
        long seed = this.salt;
        return Comparator.comparingLong((id) -> new SplittableRandom(seed + id.hashCode()).nextLong());
    }

    private static boolean names(JsonNode oneOrMany, JsonNode name) {
        return name.isString()
                && (oneOrMany.equals(name)
                        || (oneOrMany.isArray() && oneOrMany.valueStream().anyMatch(name::equals)));
    }

    private static long maxResults(JsonNode options) {
        JsonNode given = options.path("max_results");
        long limit = given.isNumber() ? (long) given.asDouble() : Long.MAX_VALUE;
        if (limit < 0) {
            throw LuaError.fatal("max_results cannot be negative");
        }
        return limit;
    }

    private static JsonNode list(Stream<ObjectNode> hits, long limit) {
        return NODES.arrayNode().addAll(hits.limit(limit).toList());
    }
}
