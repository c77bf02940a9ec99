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

    /** Returns a tap that tells this one and then another. */
    default SocketTap and(SocketTap other) {
        if (this == NONE || other == NONE) {
            return (this == NONE) ? other : this;
        }
        SocketTap first = this;
        return new SocketTap() {

            @Override
            public void opened() {
                first.opened();
                other.opened();
            }

            @Override
            public void sent(String type, String text) {
                first.sent(type, text);
                other.sent(type, text);
            }

            @Override
            public void received(@Nullable String type, ByteBuffer content, boolean binary) {
                first.received(type, content, binary);
                other.received(type, content, binary);
            }

            @Override
            public void closed(String reason) {
                first.closed(reason);
                other.closed(reason);
            }
        };
    }
}
