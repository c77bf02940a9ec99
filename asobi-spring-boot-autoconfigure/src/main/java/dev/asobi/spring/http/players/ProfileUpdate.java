package dev.asobi.spring.http.players;

import dev.asobi.spring.http.internal.wire.Changes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a profile to change; the rest stay. Immutable: each method returns a new update. */
public final class ProfileUpdate implements Changes {

    private final Map<String, @Nullable Object> changes;

    private ProfileUpdate(Map<String, @Nullable Object> changes) {
        this.changes = Collections.unmodifiableMap(changes);
    }

    /** {@return an update that changes nothing yet} */
    public static ProfileUpdate create() {
        return new ProfileUpdate(Map.of());
    }

    /** Sets the name to show, of at most 64 bytes. */
    public ProfileUpdate displayName(String displayName) {
        return with("display_name", displayName);
    }

    /** Sets the picture's URL, or clears it with {@code null}. */
    public ProfileUpdate avatarUrl(@Nullable String avatarUrl) {
        return with("avatar_url", avatarUrl);
    }

    /** Replaces all the metadata with a value that is written as a JSON object of at most 16 KB. */
    public ProfileUpdate metadata(Object metadata) {
        return with("metadata", metadata);
    }

    @Override
    public Map<String, @Nullable Object> changes() {
        return this.changes;
    }

    private ProfileUpdate with(String field, @Nullable Object value) {
        Map<String, @Nullable Object> changes = new LinkedHashMap<>(this.changes);
        changes.put(field, value);
        return new ProfileUpdate(changes);
    }
}
