package dev.asobi.spring.test.internal;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The arena's rules: {@code move_x} steps; {@code shout}, {@code whisper} and {@code finish} do as they say. */
final class ArenaScript implements MatchScript {

    private final ObjectNode players = Json.object();

    private final Sessions sessions;

    private final Consumer<Frame> broadcast;

    private long ticks;

    private @Nullable JsonNode result;

    ArenaScript(Sessions sessions, Consumer<Frame> broadcast) {
        this.sessions = sessions;
        this.broadcast = broadcast;
    }

    @Override
    public void join(String playerId, JsonNode context) {
        if ("wrong".equals(Json.text(context, "code"))) {
            throw ErrorCode.JOIN_REFUSED.refusal(Json.object("refused_reason", "wrong_code"));
        }
        this.players.putObject(playerId).put("x", 0).put("y", 0);
    }

    @Override
    public void leave(String playerId) {
        this.players.remove(playerId);
    }

    @Override
    public void input(String playerId, JsonNode input) {
        if (this.players.path(playerId) instanceof ObjectNode player) {
            player.set("x", Lua.add(player.path("x"), input.path("move_x")));
        }
        if (Lua.isTrue(input.path("shout"))) {
            this.broadcast.accept(Frame.of("match.shout", input.path("shout")));
        }
        if (Lua.isTrue(input.path("whisper"))) {
            this.sessions.whisper(playerId, input.path("whisper"));
        }
        if (Lua.isTrue(input.path("finish"))) {
            this.result = Json.object("winner", playerId);
        }
    }

    @Override
    public @Nullable JsonNode tick() {
        this.ticks++;
        return this.result;
    }

    @Override
    public JsonNode state() {
        return Json.object("loot", List.of()).set("players", this.players).put("tick", this.ticks);
    }
}
