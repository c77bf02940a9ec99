package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import java.util.Map;

/** The health probes, the WebSocket upgrade, and RPC over HTTP. */
public record CoreRoutes(Extensions extensions) {

    public void addTo(Router router) {
        Map.of("/health", "healthy", "/ready", "ready", "/live", "alive")
                .forEach(
                        (path, status) -> router.open("GET", path, request -> Reply.ok(Json.object("status", status))));
        router.open(
                "GET",
                "/ws",
                request -> Reply.empty(
                        "websocket".equalsIgnoreCase(request.headers().get("upgrade")) ? 101 : 426));
        router.playerAsync(
                "POST",
                "/rpc/*",
                (request, caller) -> this.extensions
                        .call(
                                request.segmentFromEnd(0),
                                caller.id,
                                request.json().path("params"))
                        .thenApply(outcome -> Reply.json(outcome.status(), outcome.rpcEnvelope())));
    }
}
