package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.net.Json;
import tools.jackson.databind.JsonNode;

/** One call of an {@link RpcHandler}. */
public final class RpcCall {

    private final Backend backend;

    private final String method;

    private final String playerId;

    private final JsonNode params;

    RpcCall(Backend backend, String method, String playerId, JsonNode params) {
        this.backend = backend;
        this.method = method;
        this.playerId = playerId;
        this.params = params;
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
     */
    public void emit(String event, Object data) {
        String module = this.method.split("\\.", 2)[0];
        JsonNode json = Json.tree(data);
        this.backend.run(() -> this.backend.sessions().emit(this.playerId, module, event, json));
    }
}
