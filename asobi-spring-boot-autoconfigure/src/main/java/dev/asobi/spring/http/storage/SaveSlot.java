package dev.asobi.spring.http.storage;

import dev.asobi.spring.http.internal.wire.Segments;
import java.time.Instant;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A slot that holds a save. */
public record SaveSlot(
        @JsonDeserialize(using = Segments.Reader.class) String slot, int version, Instant updatedAt) {}
