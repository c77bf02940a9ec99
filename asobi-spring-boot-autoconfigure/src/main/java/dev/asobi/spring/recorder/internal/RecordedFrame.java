package dev.asobi.spring.recorder.internal;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A frame that crossed a client's socket, or the end of that socket.
 *
 * @param number counts what the client has recorded, from 1
 * @param socket counts the sockets that it has recorded
 * @param type {@code null} unless it is a frame that could be read
 */
public record RecordedFrame(
        long number,
        Instant time,
        int socket,
        Kind kind,
        @Nullable String type,
        String text) {

    private static final int OVERHEAD = 128;

    /** Returns the most heap that it can take. */
    long heapSize() {
        return OVERHEAD + 2L * this.text.length();
    }

    /** What the text is. */
    public enum Kind {
        /** The JSON that the client sent. */
        SENT,
        /** The JSON that came, or that a binary tick stands for. */
        RECEIVED,
        /** A text frame that could not be read. */
        UNREADABLE_TEXT,
        /** A binary frame that could not be read, in base64. */
        UNREADABLE_BINARY,
        /** Why the socket ended. */
        CLOSED
    }
}
