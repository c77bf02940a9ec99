package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.Message;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The ways in which the public interfaces reach a client's session. */
record Calls(ClientSession session, Requests requests) {

    <T> CompletableFuture<T> request(String type, Object payload, Function<Frame, @Nullable T> reader) {
        OutgoingFrame frame = this.requests.frame(type, payload);
        return this.requests.submit(type, (reply) -> this.session.call(frame, reply), reader);
    }

    <T> CompletableFuture<T> request(String type, Object payload, Type replyType) {
        return request(type, payload, Requests.<T>reading(replyType));
    }

    <T> CompletableFuture<T> join(JoinRequest request, Class<T> replyType) {
        Map<String, JsonNode> extras = new LinkedHashMap<>();
        this.requests.written(request.frame(), request.extras()).forEachEntry(extras::put);
        JoinRequest plain = new JoinRequest(request.type(), request.frame(), request.target(), extras);
        return place(plain.message(), (reply) -> new PlacementEvent.Join(plain, reply), replyType);
    }

    CompletableFuture<Void> leave(PlaceType type, @Nullable String ticket) {
        return place(type.leave(ticket), (reply) -> new PlacementEvent.Leave(type, ticket, reply), Void.class);
    }

    CompletableFuture<Void> chat(String channel, boolean join) {
        Message message = new Message(join ? "chat.join" : "chat.leave", Map.of("channel_id", channel));
        return place(message, (reply) -> new PlacementEvent.Chat(channel, join, reply), Void.class);
    }

    /** Has the placement send a message when it sees fit, after checking here that it can be sent at all. */
    private <T> CompletableFuture<T> place(
            Message message, Function<CompletableFuture<Frame>, PlacementEvent> event, Class<T> replyType) {
        this.requests.frame(message.type(), message.payload());
        return this.requests.submit(
                message.type(), (reply) -> this.session.place(event.apply(reply)), Requests.<T>reading(replyType));
    }
}
