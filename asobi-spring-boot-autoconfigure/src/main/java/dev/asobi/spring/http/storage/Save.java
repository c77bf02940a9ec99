package dev.asobi.spring.http.storage;

import dev.asobi.spring.http.internal.wire.Segments;
import dev.asobi.spring.http.internal.wire.StoredValues;
import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A cloud save. Its {@code version} starts at 1 and rises with each write. */
public record Save(
        String id,
        String playerId,
        @JsonDeserialize(using = Segments.Reader.class) String slot,
        @JsonDeserialize(using = StoredValues.Reader.class) GameData data,
        int version,
        Instant updatedAt) {}
