package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.util.Assert;

/**
 * A way into a place.
 *
 * @param frame the type of the frame that asks
 * @param target an id if {@link #isById()}, else a mode
 * @param extras the join's context, or the ticket's properties
 */
public record JoinRequest(PlaceType type, String frame, String target, Map<String, ?> extras) {

    public JoinRequest {
        Assert.hasText(target, () -> frame + " needs a mode or an id");
        extras = extras.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(extras));
    }

    public static JoinRequest byId(PlaceType type, String id, Map<String, ?> ctx) {
        return new JoinRequest(type, type + ".join", id, ctx);
    }

    public static JoinRequest byMode(PlaceType type, String mode, Map<String, ?> extras) {
        return new JoinRequest(type, type.joinByMode, mode, extras);
    }

    boolean isById() {
        return this.frame.endsWith(".join");
    }

    public Message message() {
        String key = isById() ? this.type + "_id" : "mode";
        return new Message(
                this.frame,
                this.extras.isEmpty()
                        ? Map.of(key, this.target)
                        : Map.of(key, this.target, this.type.extrasKey, this.extras));
    }

    /** Leaves out the context, which can hold a join code. */
    @Override
    public String toString() {
        return this.type + " " + LogText.of(this.target);
    }
}
