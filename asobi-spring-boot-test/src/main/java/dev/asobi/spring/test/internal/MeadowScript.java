package dev.asobi.spring.test.internal;

import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The meadow's rules: {@code dx} and {@code dy} walk, {@code x} and {@code y} jump, and the rest is for tests. */
final class MeadowScript {

    private final Sessions sessions;

    private final Consumer<Frame> broadcast;

    MeadowScript(Sessions sessions, Consumer<Frame> broadcast) {
        this.sessions = sessions;
        this.broadcast = broadcast;
    }

    ObjectNode spawn() {
        return Json.object().put("type", "player").put("x", 300L).put("y", 300L);
    }

    ObjectNode apply(String playerId, ObjectNode entity, JsonNode input) {
        ObjectNode next = Json.object().setAll(entity);
        for (String axis : List.of("x", "y")) {
            next.set(
                    axis,
                    input.path(axis).isNumber()
                            ? input.path(axis)
                            : Lua.add(entity.path(axis), input.path("d" + axis)));
        }
        input.path("set").forEachEntry((name, value) -> {
            if (!value.isNull()) {
                next.set(name, value);
            }
        });
        if (input.path("unset").isString()) {
            next.remove(input.path("unset").stringValue());
        }
        if (Lua.isTrue(input.path("whisper"))) {
            this.sessions.whisper(playerId, input.path("whisper"));
        }
        if (Lua.isTrue(input.path("shout"))) {
            this.broadcast.accept(Frame.of("world.shout", input.path("shout")));
        }
        return next;
    }
}
