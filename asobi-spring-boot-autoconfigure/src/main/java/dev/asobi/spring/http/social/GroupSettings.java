package dev.asobi.spring.http.social;

import dev.asobi.spring.http.internal.wire.Changes;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a group to set; the rest stay. Immutable: each method returns new settings. */
public final class GroupSettings implements Changes {

    private final Map<String, @Nullable Object> changes;

    private GroupSettings(Map<String, @Nullable Object> changes) {
        this.changes = Collections.unmodifiableMap(changes);
    }

    /** {@return settings with nothing set yet} */
    public static GroupSettings create() {
        return new GroupSettings(Map.of());
    }

    /** Renames the group. */
    public GroupSettings name(String name) {
        return with("name", name);
    }

    /** Sets the description. */
    public GroupSettings description(String description) {
        return with("description", description);
    }

    /** Sets how many may be in the group, which is 50 at first. */
    public GroupSettings maxMembers(int maxMembers) {
        return with("max_members", maxMembers);
    }

    /** Sets whether anyone may join. */
    public GroupSettings open(boolean open) {
        return with("open", open);
    }

    @Override
    public Map<String, @Nullable Object> changes() {
        return this.changes;
    }

    private GroupSettings with(String field, Object value) {
        Map<String, @Nullable Object> changes = new LinkedHashMap<>(this.changes);
        changes.put(field, value);
        return new GroupSettings(changes);
    }
}
