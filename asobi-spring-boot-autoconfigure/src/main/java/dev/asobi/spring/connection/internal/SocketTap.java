package dev.asobi.spring.connection.internal;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Hears what crosses one client's sockets. It is called under the client's lock, so it only takes notes. */
public interface SocketTap {

    SocketTap NONE = new SocketTap() {};

    default void opened() {}

    default void sent(String type, String text) {}

    /** Hears a frame, whose type is {@code null} if it cannot be read. The buffer is valid during the call only. */
    default void received(@Nullable String type, ByteBuffer content, boolean binary) {}

    default void closed(String reason) {}
}
