package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/** A user's call that waits for its outcome. Placement only carries it, and hands it back in {@link Effect.Finish}. */
public interface Caller {

    /** Ends the call with a failure, a reply or neither. */
    void finish(@Nullable Frame reply, @Nullable AsobiException failure);
}
