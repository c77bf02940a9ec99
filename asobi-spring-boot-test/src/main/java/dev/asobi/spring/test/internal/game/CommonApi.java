package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.Ids;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Sessions;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** The functions of the table {@code game} that matches, worlds and zones all have. */
public record CommonApi(Ids ids, Sessions sessions, Chat chat, Database database) {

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

    GameApi create(BiConsumer<String, JsonNode> broadcast) {
        GameApi api = new GameApi()
                .add("id", ".*", (call) -> Json.tree(this.ids.next()))
                .add("log", "s.t?", CommonApi::log)
                .add("broadcast", "s.?", (call) -> broadcast(call, broadcast))
                .action("send", "s.", (call) -> this.sessions.sendGameMessage(call.text(0), asMessage(call.get(1))))
                .action("chat.send", "sss", (call) -> this.chat.post(call.text(0), call.text(1), call.text(2)));
        new Spatial(this.ids).addTo(api);
        new DataApi(this.database, this.sessions).addTo(api);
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
