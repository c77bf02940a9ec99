package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.internal.placement.Caller;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.Message;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.connection.internal.Call;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import dev.asobi.spring.support.internal.concurrent.Futures;
import dev.asobi.spring.support.internal.logging.LogText;
import io.micrometer.observation.Observation;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The requests that a user makes of one client: it writes them, starts them under the client's lock, observes them and
 * returns their outcomes. It is entered without that lock, since writing a payload runs the user's code.
 */
record Requests(ClientSpec spec, ServerRuntime runtime, Connection connection, Consumer<PlacementEvent> placement) {

    <T> CompletableFuture<T> request(String type, Object payload, Function<Frame, @Nullable T> reader) {
        OutgoingFrame frame = frame(type, payload);
        return submit(type, (reply) -> this.connection.call(new Call(frame, null, reply)), reader);
    }

    <T> CompletableFuture<T> request(String type, Object payload, Type replyType) {
        return request(type, payload, Requests.<T>reading(replyType));
    }

    <T> CompletableFuture<T> join(JoinRequest request, Class<T> replyType) {
        Map<String, JsonNode> extras = new LinkedHashMap<>();
        // Turned into JSON here, so that none of the user's code is needed to send it later.
        byte[] written = frame(request.frame(), request.extras()).payload();
        this.connection.json().payload(written).json().forEachEntry(extras::put);
        JoinRequest plain = new JoinRequest(request.type(), request.frame(), request.target(), extras);
        return place(plain.message(), (caller) -> new PlacementEvent.Join(plain, caller), replyType);
    }

    CompletableFuture<Void> leave(PlaceType type, @Nullable String ticket) {
        return place(type.leave(ticket), (caller) -> new PlacementEvent.Leave(type, ticket, caller), Void.class);
    }

    CompletableFuture<Void> chat(String channel, boolean join) {
        Message message = new Message(join ? "chat.join" : "chat.leave", Map.of("channel_id", channel));
        return place(message, (caller) -> new PlacementEvent.Chat(channel, join, caller), Void.class);
    }

    /** Has the placement send a message when it sees fit, after checking here that it can be sent at all. */
    private <T> CompletableFuture<T> place(
            Message message, Function<Caller, PlacementEvent> event, Class<T> replyType) {
        frame(message.type(), message.payload());
        return submit(
                message.type(),
                (reply) -> this.placement.accept(event.apply(new FutureCaller(reply))),
                Requests.<T>reading(replyType));
    }

    /** Writes a frame, and throws what the server would refuse it for. */
    OutgoingFrame frame(String type, Object payload) {
        if (!this.spec.withSocket()) {
            throw new AsobiException(
                    "no_socket",
                    "Cannot send %s: %s has no socket (asobi.socket.enabled, or createHttpOnly)"
                            .formatted(LogText.of(type), this.spec.name()));
        }
        if (type.equals("session.connect")) {
            throw new AsobiException(
                    "invalid_payload",
                    "The client sends session.connect itself: a second one would start a second session");
        }
        return new OutgoingFrame(type, payload, this.connection.json());
    }

    /**
     * Makes a call for a user, under the user's trace.
     *
     * @param start begins the call that completes the reply, and runs under the client's lock
     */
    <T> CompletableFuture<T> submit(
            String type, Consumer<CompletableFuture<Frame>> start, Function<Frame, @Nullable T> reader) {
        CompletableFuture<Frame> reply = new CompletableFuture<>();
        observe(type, reply);
        synchronized (this.connection.lock()) {
            start.accept(reply);
        }
        return toUserFuture(reply, reader);
    }

    static <T> Function<Frame, @Nullable T> reading(Type type) {
        return (reply) -> (type == Void.class) ? null : Requests.<T>bind(reply.payload(), type);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    static <T> @Nullable T bind(Payload payload, Type type) {
        return (type == Void.class || type == void.class) ? null : payload.<T>require(type);
    }

    /**
     * Returns a future of the user's own, which completes under the user's trace and whose failure is not wrapped. Ending
     * it early calls off the inner one.
     */
    <S, T> CompletableFuture<T> toUserFuture(CompletableFuture<S> inner, Function<? super S, @Nullable T> reader) {
        CompletableFuture<T> outer = this.runtime.environment().newFuture();
        inner.whenCompleteAsync(
                (value, failure) -> {
                    if (failure != null) {
                        outer.completeExceptionally(Futures.unwrap(failure));
                        return;
                    }
                    try {
                        outer.complete(reader.apply(value));
                    } catch (RuntimeException ex) {
                        outer.completeExceptionally(ex);
                    }
                },
                CallerContext.carryTo(this.runtime.environment().workers().futures()));
        outer.whenComplete((value, failure) -> inner.cancel(false));
        return outer;
    }

    /** Observes a call that the client makes for itself. This alone may be called under the lock. */
    void observeLater(String type, CompletableFuture<Frame> reply) {
        if (!this.runtime.observations().isNoop()) {
            this.runtime.environment().workers().futures().execute(() -> observe(type, reply));
        }
    }

    private void observe(String frameType, CompletableFuture<Frame> reply) {
        Observation observation = Observation.createNotStarted("asobi.request", this.runtime.observations());
        if (observation.isNoop()) {
            return;
        }
        ClientGroup group = this.spec.group();
        String type = group.requestTypes().cap(frameType);
        observation
                .contextualName("asobi " + type)
                .lowCardinalityKeyValue("client", group.name())
                .lowCardinalityKeyValues(group.meters().tags())
                .lowCardinalityKeyValue("type", type)
                .lowCardinalityKeyValue("outcome", "unknown")
                .start();
        reply.whenCompleteAsync(
                (frame, failure) -> {
                    if (failure != null) {
                        observation.error(failure);
                    }
                    observation
                            .lowCardinalityKeyValue("outcome", outcome(failure))
                            .stop();
                },
                this.runtime.environment().workers().futures());
    }

    private static String outcome(@Nullable Throwable failure) {
        if (failure instanceof AsobiTimeoutException) {
            return "timeout";
        }
        if (failure instanceof AsobiConnectionException) {
            return "connection_lost";
        }
        if (failure instanceof CancellationException) {
            return "cancelled";
        }
        return (failure != null) ? "refused" : "success";
    }

    /** A user's call, whose join is not sent once its future has been cancelled or has timed out. */
    record FutureCaller(CompletableFuture<Frame> future) implements Caller {

        @Override
        public void finish(@Nullable Frame reply, @Nullable AsobiException failure) {
            if (failure != null) {
                this.future.completeExceptionally(failure);
            } else {
                this.future.complete(reply);
            }
        }
    }
}
