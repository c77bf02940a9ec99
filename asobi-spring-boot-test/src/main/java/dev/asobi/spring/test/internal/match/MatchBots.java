package dev.asobi.spring.test.internal.match;

import dev.asobi.spring.test.internal.game.GameApi;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Lobby;
import dev.asobi.spring.test.internal.game.Mode;
import dev.asobi.spring.test.internal.net.Json;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;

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
        this.playing.put(id, new MatchBot(this.host, this.match, id));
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
}
