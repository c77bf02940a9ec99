package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.Callback;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One of the server's own bots. Its script remembers nothing between calls of {@code think}, and without one it chases and shoots. */
final class MatchBot {

    private static final long THINK_MILLIS = 100;

    private static final double SHOOTING_RANGE = 200;

    /** A bot sends no input while the state's {@code phase} is one of these. */
    private static final List<String> PAUSES = List.of("boon_pick", "voting", "vote_pending");

    private final GameHost host;
    private final Match match;

    private final String id;

    private final Timers.Timer timer;

    private @Nullable Script script;

    private JsonNode state = Json.object();

    private boolean paused;

    MatchBot(GameHost host, Match match, String id) {
        this.host = host;
        this.match = match;
        this.id = id;
        this.timer = this.host.timers.every(THINK_MILLIS, this::think);
    }

    void onFrame(String type, JsonNode payload) {
        if (type.equals("match.state")) {
            String phase = payload.path("phase").stringValue("");
            this.state = payload;
            this.paused = PAUSES.contains(phase);
            JsonNode boon = payload.path("boon_offers").path(0).path("id");
            if (phase.equals("boon_pick") && !boon.isMissingNode()) {
                this.match.input(this.id, Json.object("type", "boon_pick").set("boon_id", boon));
            }
        } else if (type.equals("match.vote_start") && !payload.path("options").isEmpty()) {
            this.paused = true;
            JsonNode options = payload.path("options");
            JsonNode choice =
                    options.path(this.host.random.nextInt(options.size())).path("id");
            this.host.timers.after(
                    1001 + this.host.random.nextInt(3000),
                    () -> Lobby.ignoringRefusal(() -> this.match.vote(this.id, payload.path("vote_id"), choice)));
        }
    }

    void stop() {
        this.timer.cancel();
    }

    private void think() {
        if (this.paused) {
            return;
        }
        try {
            JsonNode decision = askScript();
            this.match.input(
                    this.id, decision.isMissingNode() ? chase() : decision.isObject() ? decision : Json.object());
        } catch (ScriptCrash crash) {
            stop();
        }
    }

    private JsonNode askScript() {
        Mode.Bots bots = this.match.mode.bots();
        if (this.script == null && bots != null) {
            this.script = this.host.start(bots.script(), null);
        }
        return (this.script != null) ? this.script.ask(Callback.THINK, this.id, this.state) : MissingNode.getInstance();
    }

    private JsonNode chase() {
        JsonNode players = this.state.path("players");
        ObjectNode input = Json.object();
        if (!players.has(this.id)) {
            return input;
        }
        double x = players.path(this.id).path("x").asDouble(400);
        double y = players.path(this.id).path("y").asDouble(300);
        JsonNode target = players.propertyStream()
                .filter((player) -> !player.getKey().equals(this.id)
                        && player.getValue().path("hp").asDouble(0) > 0)
                .map(Map.Entry::getValue)
                .min(Comparator.comparingDouble((player) -> distance(player, x, y)))
                .orElse(null);
        if (target == null) {
            List.of("right", "left", "down", "up").forEach((key) -> input.put(key, this.host.random.nextBoolean()));
            return input.put("shoot", false);
        }
        double toX = target.path("x").asDouble(0);
        double toY = target.path("y").asDouble(0);
        return input.put("right", toX > x)
                .put("left", toX < x)
                .put("down", toY > y)
                .put("up", toY < y)
                .put("shoot", distance(target, x, y) < SHOOTING_RANGE)
                .put("aim_x", toX + this.host.random.nextInt(-9, 11))
                .put("aim_y", toY + this.host.random.nextInt(-9, 11));
    }

    private static double distance(JsonNode player, double x, double y) {
        return Math.hypot(player.path("x").asDouble(0) - x, player.path("y").asDouble(0) - y);
    }
}
