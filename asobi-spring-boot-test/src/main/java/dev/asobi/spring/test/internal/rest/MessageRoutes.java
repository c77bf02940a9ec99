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
public final class MessageRoutes {

    private final Database database;

    private final Chat chat;

    public MessageRoutes(Database database, Chat chat) {
        this.database = database;
        this.chat = chat;
    }

    public void addTo(Router router) {
        router.player("GET", Router.API + "/chat/*/history", this::history);
        router.player("POST", Router.API + "/dm", this::send);
        router.player("GET", Router.API + "/dm/*/history", (request, caller) -> {
            String channel = Chat.directChannel(caller.id, request.segmentFromEnd(1));
            return Reply.ok(Json.object("messages", this.chat.channels().latest(channel, Rows.limit(request)))
                    .put("channel_id", channel));
        });
        router.player("GET", Router.API + "/notifications", this::notifications);
        router.player(
                "PUT",
                Router.API + "/notifications/*/read",
                (request, caller) ->
                        Reply.ok(notification(request.segmentFromEnd(1), caller).put("read", true)));
        router.player("DELETE", Router.API + "/notifications/*", (request, caller) -> {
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
        String recipient = Json.text(request.json(), "recipient_id");
        String content = Json.text(request.json(), "content");
        if (recipient == null || content == null) {
            throw ErrorCode.INVALID_PAYLOAD.refusal();
        }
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
