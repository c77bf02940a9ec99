package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.OpsHandler;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The RPC methods and ops actions that a test has added. They run off the server's thread, so they may block. */
public final class Extensions {

    private static final Logger logger = System.getLogger(Extensions.class.getName());

    private final Map<String, Method> methods = new HashMap<>();

    private final Map<List<String>, OpsHandler> actions = new HashMap<>();

    private final ServerLoop loop;

    private final ActivityLog activity;

    public Extensions(ServerLoop loop, ActivityLog activity) {
        this.loop = loop;
        this.activity = activity;
    }

    public void addMethod(String name, Method handler) {
        this.methods.put(name, handler);
    }

    public void addAction(String method, String extension, String action, OpsHandler handler) {
        this.actions.put(List.of(method, extension, action), handler);
    }

    /** Completes on the server's thread. */
    public CompletableFuture<Outcome> call(String method, String playerId, JsonNode params) {
        if (!params.isObject()) {
            return refuse(ErrorCode.INVALID_PARAMS.refusal());
        }
        Method handler = this.methods.get(method);
        return (handler != null)
                ? this.loop.offload(() -> outcomeOf(method, () -> handler.handle(playerId, params)))
                : refuse(ErrorCode.UNKNOWN_METHOD.refusal());
    }

    CompletableFuture<Outcome> act(String method, String extension, String action, JsonNode params) {
        OpsHandler handler = this.actions.get(List.of(method, extension, action));
        return (handler != null)
                ? this.loop.offload(() -> outcomeOf(extension + "/" + action, () -> handler.handle(params)))
                : refuse(ErrorCode.FORBIDDEN.refusal());
    }

    public CompletableFuture<Outcome> refuse(Refusal refusal) {
        return CompletableFuture.completedFuture(refused(refusal));
    }

    private Outcome outcomeOf(String name, Callable<@Nullable Object> handler) {
        try {
            Object result = handler.call();
            JsonNode json = (result != null) ? Json.tree(result) : Json.object();
            if (!json.isObject()) {
                throw new IllegalStateException(
                        "Asobi takes only an object as a result, but this is " + json.getNodeType());
            }
            return new Outcome(true, 200, json);
        } catch (Refusal refusal) {
            return refused(refusal);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            return refused(ErrorCode.INTERNAL.refusal());
        } catch (Exception | AssertionError ex) {
            logger.log(Level.WARNING, "The handler for " + name + " failed", ex);
            return refused(ErrorCode.INTERNAL.refusal());
        }
    }

    private Outcome refused(Refusal refusal) {
        this.activity.refused(refusal.code());
        return new Outcome(false, refusal.status(), refusal.body());
    }

    /** Serves an RPC method, or throws a {@link Refusal}. */
    public interface Method {

        @Nullable
        Object handle(String playerId, JsonNode params) throws Exception;
    }

    /** A handler's result, or the error object that it drew. */
    public record Outcome(boolean ok, int status, JsonNode body) {

        public ObjectNode rpcEnvelope() {
            return Frame.envelope(
                    this.ok ? "rpc.ok" : "rpc.error", this.ok ? Json.object("result", this.body) : this.body);
        }
    }
}
