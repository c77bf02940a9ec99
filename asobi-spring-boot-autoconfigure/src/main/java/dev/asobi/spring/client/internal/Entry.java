package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.support.internal.LogText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.util.Assert;

/**
 * A way into a place.
 *
 * @param type the frame that asks
 * @param target an id if {@link #isById()}, else a mode
 * @param extras the join's context, or the ticket's properties
 */
public record Entry(Kind kind, String type, String target, Map<String, ?> extras) {

    public Entry {
        Assert.hasText(target, () -> type + " needs a mode or an id");
        extras = extras.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(extras));
    }

    public static Entry byId(Kind kind, String id, Map<String, ?> ctx) {
        return new Entry(kind, prefix(kind) + ".join", id, ctx);
    }

    public static Entry byMode(Kind kind, String mode, Map<String, ?> extras) {
        return new Entry(
                kind, (kind == Kind.QUEUE) ? "matchmaker.add" : prefix(kind) + ".find_or_create", mode, extras);
    }

    static String prefix(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    boolean isById() {
        return this.type.endsWith(".join");
    }

    Map<String, Object> payload() {
        String key = isById() ? prefix(this.kind) + "_id" : "mode";
        return this.extras.isEmpty()
                ? Map.of(key, this.target)
                : Map.of(key, this.target, (this.kind == Kind.QUEUE) ? "properties" : "ctx", this.extras);
    }

    /** Leaves out the context, which can hold a join code. */
    @Override
    public String toString() {
        return prefix(this.kind) + " " + LogText.of(this.target);
    }
}
