package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.Callback;
import dev.asobi.spring.test.internal.game.GameApi;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The server's own bots in one match: those that filled its queue, and those that its script adds. */
final class MatchBots {

    private static final String PREFIX = "bot_";

    private static final long SCAN_MILLIS = 2000;

    private final Map<String, MatchBot> playing = new LinkedHashMap<>();

    private final GameHost host;

    private final Match match;

    MatchBots(GameHost host, Match match) {
        this.host = host;
        this.match = match;
    }

    static String newId(String name, RandomGenerator random) {
        return PREFIX + name + "_" + HexFormat.of().toHexDigits(random.nextLong(), 6);
    }

    void addTo(GameApi api) {
        api.add("bots.add", "s", (call) -> {
            if (!call.text(0).matches("[\\w-]{1,32}")) {
                return GameApi.error("a bot's name is 1 to 32 letters, digits, - and _");
            }
            later(1, () -> add(call.text(0)));
            return BooleanNode.TRUE;
        });
        api.action(
                "bots.remove", "s", (call) -> later(1, () -> named(call.text(0)).forEach(this::remove)));
    }

    /** Bots that the matchmaker seated stand still until the server next looks for them. */
    void startSeatedBots() {
        later(
                SCAN_MILLIS - this.host.timers.now() % SCAN_MILLIS,
                () -> seated().stream()
                        .filter((id) -> !this.playing.containsKey(id))
                        .forEach(this::start));
    }

    void deliver(String playerId, String type, JsonNode payload) {
        MatchBot bot = this.playing.get(playerId);
        if (bot != null) {
            bot.onFrame(type, payload);
        }
    }

    void stop() {
        this.playing.values().forEach(MatchBot::stop);
        this.playing.clear();
    }

    private void add(String name) {
        if (named(name).isEmpty()
                && this.match.size() < this.match.mode.maxPlayers()
                && seated().size() < Mode.MAX_BOTS) {
            start(newId(name, this.host.random));
        }
    }

    /** A bot joins when it starts, so one that is seated already joins twice if there is room. */
    private void start(String id) {
        this.playing.put(id, new MatchBot(id));
        Lobby.ignoringRefusal(() -> this.match.join(id, Json.object()));
    }

    private void remove(String id) {
        MatchBot bot = this.playing.remove(id);
        if (bot != null) {
            bot.stop();
        }
        this.match.putOut(id);
    }

    private List<String> seated() {
        return this.match.players().stream()
                .filter((id) -> id.startsWith(PREFIX))
                .toList();
    }

    private List<String> named(String nameOrId) {
        return seated().stream()
                .filter((id) -> id.equals(nameOrId)
                        || id.substring(PREFIX.length(), id.lastIndexOf('_')).equals(nameOrId))
                .toList();
    }

    private void later(long millis, Runnable task) {
        this.host.timers.after(millis, () -> {
            if (this.match.isRunning()) {
                task.run();
            }
        });
    }

    /** One of the server's own bots. Its script remembers nothing between calls of {@code think}, and without one it chases and shoots. */
    private final class MatchBot {

        private static final long THINK_MILLIS = 100;

        private static final double SHOOTING_RANGE = 200;

        /** A bot sends no input while the state's {@code phase} is one of these. */
        private static final List<String> PAUSES = List.of("boon_pick", "voting", "vote_pending");

        private final String id;

        private final Timers.Timer timer;

        private @Nullable Script script;

        private JsonNode state = Json.object();

        private boolean paused;

        MatchBot(String id) {
            this.id = id;
            this.timer = MatchBots.this.host.timers.every(THINK_MILLIS, this::think);
        }

        void onFrame(String type, JsonNode payload) {
            if (type.equals("match.state")) {
                String phase = payload.path("phase").stringValue("");
                this.state = payload;
                this.paused = PAUSES.contains(phase);
                JsonNode boon = payload.path("boon_offers").path(0).path("id");
                if (phase.equals("boon_pick") && !boon.isMissingNode()) {
                    MatchBots.this.match.input(
                            this.id, Json.object("type", "boon_pick").set("boon_id", boon));
                }
            } else if (type.equals("match.vote_start")
                    && !payload.path("options").isEmpty()) {
                this.paused = true;
                JsonNode options = payload.path("options");
                JsonNode choice = options.path(MatchBots.this.host.random.nextInt(options.size()))
                        .path("id");
                MatchBots.this.host.timers.after(
                        1001 + MatchBots.this.host.random.nextInt(3000),
                        () -> Lobby.ignoringRefusal(
                                () -> MatchBots.this.match.vote(this.id, payload.path("vote_id"), choice)));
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
                MatchBots.this.match.input(
                        this.id, decision.isMissingNode() ? chase() : decision.isObject() ? decision : Json.object());
            } catch (ScriptCrash crash) {
                stop();
            }
        }

        private JsonNode askScript() {
            Mode.Bots bots = MatchBots.this.match.mode.bots();
            if (this.script == null && bots != null) {
                this.script = new Script(MatchBots.this.host, bots.script(), null);
            }
            return (this.script != null)
                    ? this.script.ask(Callback.THINK, this.id, this.state)
                    : MissingNode.getInstance();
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
                List.of("right", "left", "down", "up")
                        .forEach((key) -> input.put(key, MatchBots.this.host.random.nextBoolean()));
                return input.put("shoot", false);
            }
            double toX = target.path("x").asDouble(0);
            double toY = target.path("y").asDouble(0);
            return input.put("right", toX > x)
                    .put("left", toX < x)
                    .put("down", toY > y)
                    .put("up", toY < y)
                    .put("shoot", distance(target, x, y) < SHOOTING_RANGE)
                    .put("aim_x", toX + MatchBots.this.host.random.nextInt(-9, 11))
                    .put("aim_y", toY + MatchBots.this.host.random.nextInt(-9, 11));
        }

        private static double distance(JsonNode player, double x, double y) {
            return Math.hypot(player.path("x").asDouble(0) - x, player.path("y").asDouble(0) - y);
        }
    }
}
