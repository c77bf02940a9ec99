package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.rest.Extensions;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** One call of an {@link RpcHandler}. */
public final class RpcCall {

    private final BiConsumer<String, JsonNode> events;

    private final String playerId;

    private final JsonNode params;

    private RpcCall(String playerId, JsonNode params, BiConsumer<String, JsonNode> events) {
        this.playerId = playerId;
        this.params = params;
        this.events = events;
    }

    static Extensions.Method serving(ServerLoop loop, Sessions sessions, String method, RpcHandler handler) {
        String module = method.split("\\.", 2)[0];
        return (playerId, params) -> {
            BiConsumer<String, JsonNode> events =
                    (event, data) -> loop.run(() -> sessions.emit(playerId, module, event, data));
            return ExtensionRefusal.translating(() -> handler.handle(new RpcCall(playerId, params, events)));
        };
    }

    /** Returns the caller's player id. */
    public String playerId() {
        return this.playerId;
    }

    /** Returns the parameters, always an object. */
    public JsonNode params() {
        return this.params;
    }

    /**
     * Pushes a {@code module.event} such as {@code quests.completed} to the caller, if it is connected. On the socket
     * that made the call it arrives after the reply.
     *
     * @throws IllegalArgumentException for a name or data that {@link EmbeddedAsobiServer#emit} refuses
     */
    public void emit(String event, Object data) {
        this.events.accept(event, Arguments.eventData(event, data));
    }
}
