package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.RpcResult;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.LogText;
import io.micrometer.observation.Observation;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Makes and observes calls, and hands their outcomes to users away from the socket's thread and the client's lock. */
final class Requests {

    private final Player player;

    Requests(Player player) {
        this.player = player;
    }

    OutgoingFrame frame(String type, Object payload) {
        if (!this.player.client.hasSocket()) {
            throw new AsobiException(
                    "no_socket",
                    "Cannot send %s: %s has no socket (asobi.socket.enabled, or createHttpOnly)"
                            .formatted(LogText.of(type), this.player.spec.name()));
        }
        if (type.equals("session.connect")) {
            throw new AsobiException(
                    "invalid_payload",
                    "The client sends session.connect itself: a second one would start a second session");
        }
        return new OutgoingFrame(type, payload, this.player.client.json());
    }

    <T> CompletableFuture<T> request(String type, Object payload, Type replyType) {
        OutgoingFrame frame = frame(type, payload);
        return submit(() -> call(frame, null), replyType);
    }

    <T> CompletableFuture<T> rpc(String method, Object params, Type resultType) {
        JsonNode object = this.player
                .client
                .json()
                .payload(frame("rpc.call", params).payload())
                .json();
        OutgoingFrame frame = frame("rpc.call", Map.of("protocol", 1, "method", method, "params", object));
        return submit(
                () -> call(frame, null),
                (reply) -> bind((Payload) reply.payload().as(RpcResult.class).result(), resultType));
    }

    <T> CompletableFuture<T> submit(Supplier<CompletableFuture<Frame>> underLock, Type replyType) {
        return submit(underLock, (reply) -> bind(reply.payload(), replyType));
    }

    <T> CompletableFuture<T> submit(Supplier<CompletableFuture<Frame>> underLock, Function<Frame, @Nullable T> reader) {
        synchronized (this.player) {
            return handOver(underLock.get(), reader);
        }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    private static <T> @Nullable T bind(Payload payload, Type type) {
        return (type == Void.class || type == void.class) ? null : payload.<T>require(type);
    }

    /** Returns a future of the user's own, whose failure is not wrapped. */
    <S, T> CompletableFuture<T> handOver(CompletableFuture<S> inner, Function<? super S, @Nullable T> reader) {
        CompletableFuture<T> outer = this.player.context.environment().newFuture();
        inner.whenCompleteAsync(
                (value, failure) -> {
                    if (failure != null) {
                        outer.completeExceptionally(AuthFailures.unwrap(failure));
                        return;
                    }
                    try {
                        outer.complete(reader.apply(value));
                    } catch (RuntimeException ex) {
                        outer.completeExceptionally(ex);
                    }
                },
                this.player.context.environment().workers().futures());
        return outer;
    }

    /** Makes a call, under the lock. */
    CompletableFuture<Frame> call(String type, Object payload, @Nullable Object purpose) {
        return call(frame(type, payload), purpose);
    }

    private CompletableFuture<Frame> call(OutgoingFrame frame, @Nullable Object purpose) {
        Call call = new Call(frame, purpose);
        observe(call);
        this.player.connection.call(call);
        return call.reply();
    }

    private void observe(Call call) {
        Observation observation = Observation.createNotStarted(
                "asobi.request", this.player.context.hooks().observations());
        if (observation.isNoop()) {
            return;
        }
        ClientGroup group = this.player.spec.group();
        String type = group.requestTypes().cap(call.frame().type());
        observation
                .contextualName("asobi " + type)
                .lowCardinalityKeyValue("client", group.name())
                .lowCardinalityKeyValue("type", type)
                .lowCardinalityKeyValue("outcome", "unknown")
                .start();
        call.reply()
                .whenCompleteAsync(
                        (reply, failure) -> {
                            if (failure != null) {
                                observation.error(failure);
                            }
                            observation
                                    .lowCardinalityKeyValue("outcome", outcome(failure))
                                    .stop();
                        },
                        this.player.context.environment().workers().futures());
    }

    private static String outcome(@Nullable Throwable failure) {
        if (failure instanceof AsobiTimeoutException) {
            return "timeout";
        }
        if (failure instanceof AsobiConnectionException) {
            return "connection_lost";
        }
        return (failure != null) ? "refused" : "success";
    }
}
