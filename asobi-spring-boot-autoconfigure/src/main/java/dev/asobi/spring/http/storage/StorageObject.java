package dev.asobi.spring.http.storage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.asobi.spring.http.internal.wire.Segments;
import dev.asobi.spring.http.internal.wire.StoredValues;
import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A stored value, owned by {@code playerId}. Its {@code version} counts writes, and guards none. */
public record StorageObject(
        String id,
        @JsonDeserialize(using = Segments.Reader.class) String collection,
        @JsonDeserialize(using = Segments.Reader.class) String key,
        String playerId,
        @JsonDeserialize(using = StoredValues.Reader.class) GameData value,
        int version,
        Permission readPerm,
        Permission writePerm,
        Instant updatedAt) {

    /** Who may read, or write, an object. */
    public enum Permission {
        /** The player who first wrote it. */
        @JsonProperty("owner")
        OWNER,
        /** Any player. */
        @JsonProperty("public")
        PUBLIC
    }
}
