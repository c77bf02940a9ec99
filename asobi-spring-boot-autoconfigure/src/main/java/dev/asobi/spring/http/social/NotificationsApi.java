package dev.asobi.spring.http.social;

import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.DeleteExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PutExchange;

/** The caller's notifications. */
@HttpExchange("/api/v1/notifications")
public interface NotificationsApi {

    /** Lists the latest notifications. */
    default List<Notification> list() {
        return list(null, null);
    }

    /** Lists the latest notifications that are read, or unread, or with {@code null} both. */
    @GetExchange
    @ReplyField("notifications")
    List<Notification> list(@RequestParam @Nullable Boolean read, @RequestParam @Nullable Integer limit);

    /** Marks a notification as read. */
    @PutExchange("/{notificationId}/read")
    Notification markRead(@PathVariable String notificationId);

    /** Deletes a notification. */
    @DeleteExchange("/{notificationId}")
    void delete(@PathVariable String notificationId);
}
