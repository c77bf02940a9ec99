package dev.asobi.spring.test.internal.net;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An encoded frame for a client. Any number of sockets can share one.
 *
 * @param isLast whether the message ends with this frame
 */
@SuppressWarnings("ArrayRecordComponent")
public record Frame(byte[] bytes, Kind kind, boolean isLast) {

    public static Frame of(String type, JsonNode payload) {
        return text(Json.bytes(envelope(type, payload)));
    }

    public static Frame text(byte[] utf8) {
        return new Frame(utf8, Kind.TEXT, true);
    }

    public static Frame binary(byte[] bytes) {
        return new Frame(bytes, Kind.BINARY, true);
    }

    /** Splits one text message by bytes, so a fragment can end inside a character. */
    public static List<Frame> fragments(byte[] utf8, int size) {
        List<Frame> fragments = new ArrayList<>();
        int start = 0;
        do {
            int end = start + Math.min(size, utf8.length - start);
            fragments.add(new Frame(
                    Arrays.copyOfRange(utf8, start, end),
                    (start == 0) ? Kind.TEXT : Kind.CONTINUATION,
                    end == utf8.length));
            start = end;
        } while (start < utf8.length);
        return fragments;
    }

    static Frame pong(byte[] bytes) {
        return new Frame(bytes, Kind.PONG, true);
    }

    /** The payload goes before the type, as the real server has it. */
    public static ObjectNode envelope(String type, JsonNode payload) {
        return Json.object().set("payload", payload).put("type", type);
    }

    /** The WebSocket opcode. */
    public enum Kind {
        TEXT,
        CONTINUATION,
        BINARY,
        PONG
    }
}
