package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.GameFunction;
import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hosts one server's game. It gives the scripts their table {@code game}, and has what every match and world runs
 * on: the server's clock, its sockets, its ids and its random numbers.
 */
public final class GameHost {

    private static final Logger logger = System.getLogger("dev.asobi.spring.test.game");

    private static final int MAX_BROADCAST_BYTES = 65_536;

    private static final Pattern EVENT = Pattern.compile("[\\w-]{1,64}");

    private static final Set<String> RESERVED_EVENTS = Set.of(
            "state",
            "tick",
            "ack",
            "terrain",
            "list",
            "left",
            "joined",
            "finished",
            "phase_changed",
            "matched",
            "matchmaker_failed",
            "matchmaker_expired",
            "vote_start",
            "vote_tally",
            "vote_result",
            "vote_vetoed");

    private static final Map<String, Level> LEVELS = Map.of(
            "debug",
            Level.DEBUG,
            "info",
            Level.INFO,
            "warn",
            Level.WARNING,
            "warning",
            Level.WARNING,
            "error",
            Level.ERROR);

    public final Game game;

    public final Timers timers;

    public final Sessions sessions;

    public final Ids ids;

    public final RandomGenerator random;

    public final Limits limits;

    public final ScriptFailures failures = new ScriptFailures();

    final Map<String, Function<List<JsonNode>, JsonNode>> supplied = new HashMap<>();

    private final Chat chat;

    private final DataApi data;

    public GameHost(
            Game game,
            Timers timers,
            Sessions sessions,
            Ids ids,
            RandomGenerator random,
            Limits limits,
            Chat chat,
            Database database) {
        this.game = game;
        this.timers = timers;
        this.sessions = sessions;
        this.ids = ids;
        this.random = random;
        this.limits = limits;
        this.chat = chat;
        this.data = new DataApi(database, sessions);
    }

    /** Adds or replaces {@code game.NAME} in every script, running ones included. */
    public void supply(String name, GameFunction function) {
        this.supplied.put(name, (args) -> {
            try {
                Object result =
                        function.call(args.stream().map(JsonNode::deepCopy).toList());
                return (result != null) ? Json.tree(result) : NullNode.getInstance();
            } catch (Exception | AssertionError ex) {
                throw new LuaError("the test's game." + name + " threw " + ex);
            }
        });
    }

    /** Returns the functions that every kind of script has, to which a match or a zone adds its own. */
    public GameApi newApi(BiConsumer<String, JsonNode> broadcast) {
        GameApi api = new GameApi()
                .add("id", ".*", (call) -> Json.tree(this.ids.next()))
                .add("log", "s.t?", GameHost::log)
                .add("broadcast", "s.?", (call) -> broadcast(call, broadcast))
                .action("send", "s.", (call) -> this.sessions.sendGameMessage(call.text(0), asMessage(call.get(1))))
                .action("chat.send", "sss", (call) -> this.chat.post(call.text(0), call.text(1), call.text(2)));
        new Spatial(this.ids).addTo(api);
        this.data.addTo(api);
        return api;
    }

    private static JsonNode log(GameApi.Call call) {
        Level level = LEVELS.get(call.text(0));
        if (level == null) {
            return GameApi.error("the level of game.log is debug, info, warn, warning or error");
        }
        // As JSON, so that a player's text cannot forge a line.
        logger.log(level, () -> (call.get(1) + " " + call.get(2)).strip());
        return BooleanNode.TRUE;
    }

    private static JsonNode broadcast(GameApi.Call call, BiConsumer<String, JsonNode> broadcast) {
        String event = call.text(0);
        if (RESERVED_EVENTS.contains(event) || !EVENT.matcher(event).matches()) {
            logger.log(Level.WARNING, "Asobi does not broadcast {0}: the name is reserved or malformed", call.get(0));
            return GameApi.error("an event's name is 1 to 64 letters, digits, - and _, and is not one of Asobi's own");
        }
        JsonNode payload = call.get(1).isObject() ? call.get(1) : Json.object();
        if (Json.bytes(payload).length <= MAX_BROADCAST_BYTES) {
            broadcast.accept(event, payload);
        } else {
            logger.log(Level.WARNING, "Asobi drops the broadcast {0}, which is over 64 KiB", event);
        }
        return BooleanNode.TRUE;
    }

    /** In a message and in storage, unlike anywhere else, an empty table is an object. */
    static JsonNode asMessage(JsonNode value) {
        if (value.isNull()) {
            return Json.tree("nil");
        }
        if (value.isArray() && !value.isEmpty()) {
            ArrayNode items = Json.object().arrayNode();
            value.forEach((item) -> items.add(asMessage(item)));
            return items;
        }
        ObjectNode fields = Json.object();
        value.forEachEntry((name, field) -> fields.set(name, asMessage(field)));
        return value.isContainer() ? fields : value;
    }
}
