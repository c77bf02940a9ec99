package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.net.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Removes from a socket's frames what differs between two runs of the real server, and the wording of errors:
 *
 * <ul>
 *   <li>the values of {@code ts}, {@code started_at}, {@code sent_at} and an error's {@code message};
 *   <li>the order of keys, of {@code players}, of {@code worlds}, of a text tick's {@code updates}, and of the ids in a DM channel;
 *   <li>the order of different zones within a run of ticks, and the place of an ack among the ticks of its own
 *       broadcast, since zones run in parallel;
 *   <li>the winner of a tied vote, and whether its {@code turnout} is written as a whole number;
 *   <li>the random spawn in {@code demo}: a position counts as the step from the state before.
 * </ul>
 *
 * Tick numbers, sequence numbers and every byte of a binary frame are compared.
 */
final class FrameNormaliser {

    private FrameNormaliser() {}

    static List<JsonNode> normalise(List<JsonNode> frames) {
        List<JsonNode> result = new ArrayList<>();
        Map<String, JsonNode> positions = new HashMap<>();
        for (JsonNode original : frames) {
            JsonNode frame = original.deepCopy();
            if (frame.path("payload") instanceof ObjectNode payload) {
                mask(payload);
                if (payload.has("arena_w")) {
                    toSteps(payload, positions);
                } else if (payload.has("joinable")) {
                    positions.clear();
                }
            }
            int index = result.size();
            while (index > 0 && belongsBefore(frame, result.get(index - 1))) {
                index--;
            }
            result.add(index, frame);
        }
        return result;
    }

    private static void mask(ObjectNode payload) {
        Stream.of("ts", "started_at", "sent_at")
                .filter(field -> payload.path(field).isIntegralNumber())
                .forEach(field -> payload.put(field, "time"));
        payload.path("worlds").forEach((world) -> mask((ObjectNode) world));
        if (payload.has("turnout")) {
            payload.put("turnout", payload.path("turnout").asDouble()).put("winner", "random");
        }
        if (payload.path("error") instanceof ObjectNode error
                && error.path("message").isString()) {
            error.put("message", "text");
        }
        for (String field : List.of("players", "updates", "worlds")) {
            if (payload.path(field).isArray()) {
                Comparator<JsonNode> byId = Comparator.comparing((item) -> item.asString(
                        item.path("id").asString(item.path("world_id").asString(""))));
                payload.set(
                        field,
                        Json.tree(payload.path(field).valueStream().sorted(byId).toList()));
            }
        }
        if (payload.path("channel_id").asString("").startsWith("dm:")) {
            payload.set(
                    "channel_id",
                    Json.tree(new TreeSet<>(
                            List.of(payload.path("channel_id").asString().split(":")))));
        }
    }

    private static void toSteps(ObjectNode state, Map<String, JsonNode> positions) {
        state.path("players").forEachEntry((id, player) -> {
            JsonNode now = player.deepCopy();
            JsonNode before = Objects.requireNonNullElse(positions.put(id, now), now);
            List.of("x", "y")
                    .forEach(axis -> ((ObjectNode) player)
                            .put(
                                    axis,
                                    now.path(axis).asLong() - before.path(axis).asLong()));
        });
    }

    private static boolean belongsBefore(JsonNode frame, JsonNode earlier) {
        if (zone(frame) < 0) {
            return false;
        }
        if (earlier.path("type").asString("").equals("world.ack")) {
            return tick(frame) == tick(earlier);
        }
        return zone(earlier) > zone(frame);
    }

    private static int zone(JsonNode frame) {
        if (frame.has("binary")) {
            return header(frame).getInt(1) * 100 + header(frame).getInt(5);
        }
        JsonNode zone = frame.path("payload").path("zone");
        return zone.isArray() ? zone.path(0).asInt() * 100 + zone.path(1).asInt() : -1;
    }

    private static long tick(JsonNode frame) {
        return frame.has("binary")
                ? header(frame).getLong(18)
                : frame.path("payload").path("tick").asLong();
    }

    private static ByteBuffer header(JsonNode frame) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(frame.path("binary").asString()))
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
