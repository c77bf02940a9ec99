package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.concurrent.CallerContext;
import dev.asobi.spring.support.internal.logging.LogText;
import io.micrometer.observation.Observation;
import java.lang.reflect.Type;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Writes and observes calls, and hands their outcomes to users. It is never entered under the client's lock. */
final class Requests {

    private final ClientSpec spec;

    private final ClientContext context;

    Requests(ClientSpec spec, ClientContext context) {
        this.spec = spec;
        this.context = context;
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
        return new OutgoingFrame(type, payload, this.context.connections().json());
    }

    /** Returns a user's object as JSON, so that none of the user's code is needed to send it later. */
    JsonNode written(String type, Object payload) {
        return this.context
                .connections()
                .json()
                .payload(frame(type, payload).payload())
                .json();
    }

    /**
     * Makes a call for a user, under the user's trace.
     *
     * @param start begins the call that completes the reply
     */
    <T> CompletableFuture<T> submit(
            String type, Consumer<CompletableFuture<Frame>> start, Function<Frame, @Nullable T> reader) {
        CompletableFuture<Frame> reply = new CompletableFuture<>();
        observe(type, reply);
        start.accept(reply);
        return handOver(reply, reader);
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
    <S, T> CompletableFuture<T> handOver(CompletableFuture<S> inner, Function<? super S, @Nullable T> reader) {
        CompletableFuture<T> outer = this.context.environment().newFuture();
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
                CallerContext.carryTo(this.context.environment().workers().futures()));
        outer.whenComplete((value, failure) -> inner.cancel(false));
        return outer;
    }

    /** Observes a call that the client makes for itself. This alone may be called under the lock. */
    void observeLater(String type, CompletableFuture<Frame> reply) {
        if (!this.context.hooks().observations().isNoop()) {
            this.context.environment().workers().futures().execute(() -> observe(type, reply));
        }
    }

    private void observe(String frameType, CompletableFuture<Frame> reply) {
        Observation observation = Observation.createNotStarted(
                "asobi.request", this.context.hooks().observations());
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
                this.context.environment().workers().futures());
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
}
