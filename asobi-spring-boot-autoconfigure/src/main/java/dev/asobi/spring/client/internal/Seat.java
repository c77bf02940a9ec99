package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place that the player is in, or is to return to. */
final class Seat {

    final Kind kind;

    final @Nullable String mode;

    /** How the player first came in, or {@code null} if the server put it there. */
    final @Nullable Entry entry;

    @Nullable
    String id;

    boolean present = true;

    /** Whether the server shows this world in its list. */
    boolean listed;

    /** When {@link #present} last changed. */
    long since;

    Seat(Kind kind, @Nullable String id, @Nullable String mode, @Nullable Entry entry, long now) {
        this.kind = kind;
        this.id = id;
        this.mode = mode;
        this.entry = entry;
        this.since = now;
    }

    /** Returns the way to this very place if there is one, else to one like it. */
    @Nullable
    Entry wayBack() {
        if (this.kind == Kind.QUEUE || this.id == null) {
            return this.entry;
        }
        return Entry.byId(this.kind, this.id, (this.entry != null) ? this.entry.extras() : Map.of());
    }
}
