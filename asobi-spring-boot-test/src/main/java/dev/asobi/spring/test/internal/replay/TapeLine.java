package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One line of a tape, after its first.
 *
 * @param number its place in the file, from 1
 * @param bytes a frame that the client received, exactly as it came
 */
record TapeLine(int number, long millis, String socket, Kind kind, boolean restored, String type, byte[] bytes) {

    /** Reads a line, or throws an {@link IllegalArgumentException} that says what it lacks. */
    static TapeLine of(int number, JsonNode json, byte[] line) {
        if (!json.path("ms").canConvertToInt() || json.path("ms").asLong() < 0) {
            throw new IllegalArgumentException("it needs \"ms\", a number of milliseconds");
        }
        Kind kind = kindOf(json);
        byte[] bytes = switch (kind) {
            case SEND, RECV -> rawValue(line, (kind == Kind.SEND) ? "send" : "recv");
            case TEXT -> json.path("text").asString().getBytes(StandardCharsets.UTF_8);
            case BINARY -> decode(json.path("binary").asString());
            default -> new byte[0];
        };
        return new TapeLine(
                number,
                json.path("ms").asLong(),
                json.path("conn").asString(""),
                kind,
                json.path("restored").asBoolean(false),
                json.path((kind == Kind.SEND) ? "send" : "recv").path("type").asString(""),
                bytes);
    }

    private static Kind kindOf(JsonNode json) {
        if (json.at("/send/type").isString()) {
            return Kind.SEND;
        }
        if (json.at("/recv/type").isString()) {
            return Kind.RECV;
        }
        if (json.path("text").isString() || json.path("binary").isString()) {
            return json.has("text") ? Kind.TEXT : Kind.BINARY;
        }
        if (json.has("cut") || json.has("closed")) {
            return Kind.CUT;
        }
        if (json.path("note").isString()) {
            return json.path("note").asString().equals("end of tape") ? Kind.END : Kind.NOTE;
        }
        throw new IllegalArgumentException(
                "it needs a frame with a type in \"send\" or \"recv\", or else \"text\", \"binary\", \"cut\" or \"note\"");
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException ex) {
            throw new IllegalArgumentException("its \"binary\" is not base64", ex);
        }
    }

    /** A tree would lose the duplicate keys that a game's own {@code id} or {@code op} makes. */
    private static byte[] rawValue(byte[] line, String name) {
        try (JsonParser parser = JsonMapper.shared().createParser(line)) {
            parser.nextToken();
            while (!name.equals(parser.nextName())) {
                parser.nextToken();
                parser.skipChildren();
            }
            parser.nextToken();
            int start = (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren();
            return Arrays.copyOfRange(
                    line, start, (int) parser.currentLocation().getByteOffset());
        }
    }

    /** Returns the frame, parsed anew. Most lines are ticks, which nothing needs to parse. */
    JsonNode frame() {
        return Json.parse(this.bytes);
    }

    boolean isReceived() {
        return this.kind == Kind.RECV || this.kind == Kind.TEXT || this.kind == Kind.BINARY;
    }

    enum Kind {
        SEND,
        RECV,
        TEXT,
        BINARY,
        CUT,
        NOTE,
        END
    }
}
