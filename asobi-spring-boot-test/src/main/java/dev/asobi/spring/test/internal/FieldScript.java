package dev.asobi.spring.test.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules of {@code demo} and {@code party}: input sets a velocity on a walled field until time is up. */
final class FieldScript implements MatchScript {

    private static final int SPEED = 4;

    private static final int SPAWN_MARGIN = 50;

    private final ObjectNode players = Json.object();

    private final int width;

    private final int height;

    private final long durationMillis;

    private long elapsedMillis;

    FieldScript(int width, int height, Duration duration) {
        this.width = width;
        this.height = height;
        this.durationMillis = duration.toMillis();
    }

    @Override
    public void join(String playerId, JsonNode context) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        this.players
                .putObject(playerId)
                .put("move_x", 0)
                .put("move_y", 0)
                .put("x", random.nextInt(SPAWN_MARGIN, this.width - SPAWN_MARGIN))
                .put("y", random.nextInt(SPAWN_MARGIN, this.height - SPAWN_MARGIN));
    }

    @Override
    public void leave(String playerId) {
        this.players.remove(playerId);
    }

    @Override
    public void input(String playerId, JsonNode input) {
        if (this.players.path(playerId) instanceof ObjectNode player) {
            for (String field : List.of("move_x", "move_y")) {
                JsonNode value = input.path(field);
                player.set(field, Lua.number(clamp(Lua.toDouble(value), -1, 1), value.isFloatingPointNumber()));
            }
        }
    }

    @Override
    public @Nullable JsonNode tick() {
        this.elapsedMillis += TICK_MILLIS;
        for (JsonNode player : this.players) {
            move((ObjectNode) player, "x", this.width);
            move((ObjectNode) player, "y", this.height);
        }
        return (this.elapsedMillis >= this.durationMillis)
                ? Json.object("duration_ms", this.elapsedMillis).set("players", this.players)
                : null;
    }

    @Override
    public JsonNode state() {
        return Json.object("_finished", false)
                .put("arena_h", this.height)
                .put("arena_w", this.width)
                .put("elapsed_ms", this.elapsedMillis)
                .put("phase", "playing")
                .set("players", this.players);
    }

    private static void move(ObjectNode player, String axis, int max) {
        JsonNode position = player.path(axis);
        JsonNode velocity = player.path("move_" + axis);
        double next = clamp(Lua.toDouble(position) + SPEED * Lua.toDouble(velocity), 0, max);
        player.set(axis, Lua.number(next, position.isFloatingPointNumber() || velocity.isFloatingPointNumber()));
    }

    private static double clamp(double value, double min, double max) {
        return Math.max(min, Math.min(max, value));
    }
}
