package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import org.jspecify.annotations.Nullable;

/** Hears one connection, under its lock. */
public interface ConnectionListener {

    /** A socket was authenticated. Calls made from here go ahead of those that were waiting for it. */
    void connected(String playerId, Frame reply);

    /** A frame arrived. The call that it answers or refuses, if any, completes afterwards. */
    void received(Frame frame, @Nullable Call answered, @Nullable AsobiException refusal);

    void malformed(@Nullable Zone zone);

    void sent(Input input, long now);

    /** An authenticated socket went, and another is on its way. */
    void lost(AsobiException cause);

    /** The socket was closed to make way for the one that {@code replaceSocket} asked for. */
    void replacing();

    /** An attempt to sign in or connect failed. */
    void attemptFailed(AsobiException cause, boolean gaveUp);
}
