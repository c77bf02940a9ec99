package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.Zone;
import org.jspecify.annotations.Nullable;

/** A received frame cannot be read. */
public final class MalformedFrameException extends RuntimeException {

    private final transient @Nullable Zone zone;

    MalformedFrameException(String problem) {
        this(problem, null);
    }

    MalformedFrameException(String problem, @Nullable Zone zone) {
        super(problem, null, false, false);
        this.zone = zone;
    }

    /** Returns the zone that the frame claimed to be about, if it got that far. */
    public @Nullable Zone zone() {
        return this.zone;
    }
}
