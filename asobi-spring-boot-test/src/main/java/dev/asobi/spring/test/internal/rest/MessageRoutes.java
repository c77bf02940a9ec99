package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Chat history, direct messages and notifications. */
public record MessageRoutes(Database database, Chat chat) {

    public void addTo(Router router) {
        router.player("GET", "/chat/*/history", this::history);
        router.player("POST", "/dm", this::send);
        router.player("GET", "/dm/*/history", (request, caller) -> {
            String channel = Chat.directChannel(caller.id, request.segmentFromEnd(1));
            return Reply.ok(Json.object("messages", this.chat.latest(channel, Rows.limit(request)))
                    .put("channel_id", channel));
        });
        router.player("GET", "/notifications", this::notifications);
        router.player(
                "PUT",
                "/notifications/*/read",
                (request, caller) ->
                        Reply.ok(notification(request.segmentFromEnd(1), caller).put("read", true)));
        router.player("DELETE", "/notifications/*", (request, caller) -> {
            this.database.notifications.delete(notification(request.segmentFromEnd(0), caller));
            return Reply.ok(Json.success());
        });
    }

    private Reply history(Request request, Account caller) {
        String channel = request.segmentFromEnd(1);
        this.chat.authorize(channel, caller.id);
        List<ObjectNode> messages =
                this.database.messages.where("channel_id", channel).toList();
        return Rows.list("messages", messages.stream().skip(Math.max(0, messages.size() - Rows.limit(request))));
    }

    private Reply send(Request request, Account caller) {
        String recipient = ErrorCode.INVALID_PAYLOAD.throwIfNull(Json.text(request.json(), "recipient_id"));
        String content = ErrorCode.INVALID_PAYLOAD.throwIfNull(Json.text(request.json(), "content"));
        return Reply.ok(Json.success().put("channel_id", this.chat.sendDirect(caller.id, recipient, content)));
    }

    private Reply notifications(Request request, Account caller) {
        String read = request.query().getOrDefault("read", "");
        Stream<ObjectNode> rows = this.database.notifications.where("player_id", caller.id);
        return Rows.newest(
                "notifications",
                read.matches("true|false") ? rows.filter(Table.has("read", read)) : rows,
                "sent_at",
                request);
    }

    private ObjectNode notification(String id, Account caller) {
        return Rows.owned(this.database.notifications, id, caller, ErrorCode.NOTIFICATION_NOT_FOUND);
    }
}
