package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.ModuleEvent;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.world.WorldView;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * One event for one client.
 *
 * @param view the view as of the event
 * @param alias its other topic: an extension event's own name, or a script message's other name
 * @param event the extension event that the frame carries
 */
public record Delivery(
        AsobiClient client,
        Frame frame,
        WorldView view,
        Audience audience,
        @Nullable String alias,
        @Nullable ModuleEvent event) {

    /** Returns the topic by which a listener hears this, or {@code null} if it does not. */
    @Nullable
    String topicFor(Topics topics) {
        String type = this.frame.type();
        if (this.audience != Audience.WILDCARD_ONLY) {
            if (topics.matches(type)) {
                return type;
            }
            if (this.alias != null && topics.matches(this.alias)) {
                return this.alias;
            }
        }
        return (topics.hearsEveryFrame() && this.audience != Audience.NAMED_ONLY) ? type : null;
    }

    /** Says whether the server sent it unasked, so that the player's other sockets may have heard it too. */
    public boolean isPush() {
        return this.frame.cid() == null && this.audience != Audience.NAMED_ONLY;
    }

    /** Returns this event, marked as one that another process may have handled. */
    public Delivery redelivered() {
        return new Delivery(this.client, this.frame.asRedelivered(), this.view, this.audience, this.alias, this.event);
    }

    /** Returns who wrote a chat message or a direct one. */
    public String senderId() {
        return this.frame.payload().json().path("sender_id").asString("");
    }

    /** Says whether a later event of its kind makes up for this one. */
    public boolean isSheddable() {
        return this.frame.zoneFrame() != null
                || this.frame.type().equals("world.ack")
                || this.frame.type().equals("match.state");
    }

    /** Returns the frame, the client, the view, or else the payload bound to the type. */
    public @Nullable Object argument(Type type, String topic) {
        if (type == AsobiFrame.class) {
            return this.frame;
        }
        if (type == AsobiClient.class) {
            return this.client;
        }
        if (type == WorldView.class) {
            return this.view;
        }
        if (this.event != null && type != ModuleEvent.class && topic.equals(this.alias)) {
            return ((Payload) this.event.data()).bind(type);
        }
        return this.frame.payload().bind(type);
    }

    /** Like {@link #argument}, but fails on null. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> T require(Type type, String topic) {
        Object value = argument(type, topic);
        if (value == null) {
            throw new AsobiException("payload_mismatch", "Cannot bind null to " + type.getTypeName());
        }
        return (T) value;
    }

    /** Who may hear an event. */
    public enum Audience {
        ANYONE,
        /** A reply, or the second copy of a script message. */
        WILDCARD_ONLY,
        /** Worked out by the client, and so not a frame. */
        NAMED_ONLY
    }
}
