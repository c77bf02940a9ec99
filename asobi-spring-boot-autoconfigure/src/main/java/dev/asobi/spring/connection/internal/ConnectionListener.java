package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/** Hears one connection, under its lock. */
public interface ConnectionListener {

    /** A socket was authenticated. Calls made from here go ahead of those that were waiting for it. */
    void connected(String playerId, Frame reply);

    /** A frame arrived; the call that it answers, if any, completes afterwards. */
    void received(Frame frame, @Nullable Call answered);

    void malformed(@Nullable Zone zone);

    void sent(Input input, long now);

    /** An authenticated socket went, and another is on its way. */
    void lost(AsobiException cause);

    /** An attempt to sign in or connect failed. */
    void attemptFailed(AsobiException cause, boolean gaveUp);
}
