package dev.asobi.spring.transport.internal;

import java.nio.ByteBuffer;
import org.springframework.web.socket.WebSocketHandler;

/** A handler that reads messages straight from the socket's buffer, which saves two copies of each. */
public interface BufferHandler extends WebSocketHandler {

    /** Handles one whole message. The buffer is valid during the call only. */
    void handleBuffer(ByteBuffer content, boolean binary);
}
