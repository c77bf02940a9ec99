package dev.asobi.spring.transport.internal;

import java.io.IOException;
import org.springframework.web.socket.WebSocketSession;

/** A session that sends text as it is already encoded, where a {@code TextMessage} would make a string of it. */
public interface BufferSession extends WebSocketSession {

    /** Sends one text message. The array must not change afterwards. */
    void sendText(byte[] utf8) throws IOException;
}
