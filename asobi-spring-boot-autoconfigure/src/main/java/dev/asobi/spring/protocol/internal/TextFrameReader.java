package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads a text frame's envelope. A tick is decoded at once; any other payload stays text until someone binds it. */
final class TextFrameReader {

    /** The server writes the type after the payload, so this ending lets a tick be read in one pass. */
    private static final byte[] TICK_ENDING = "\"type\":\"world.tick\"}".getBytes(StandardCharsets.UTF_8);

    private static final byte[] EMPTY_OBJECT = {'{', '}'};

    private final AsobiJson json;

    TextFrameReader(AsobiJson json) {
        this.json = json;
    }

    Frame read(byte[] bytes) {
        Frame ack = AckReader.read(bytes, this.json);
        try {
            return (ack != null) ? ack : read(bytes, endsLikeTick(bytes));
        } catch (JacksonException ex) {
            throw new MalformedFrameException(LogText.of(ex.getOriginalMessage()));
        }
    }

    private static boolean endsLikeTick(byte[] bytes) {
        int from = bytes.length - TICK_ENDING.length;
        return from > 0 && Arrays.equals(bytes, from, bytes.length, TICK_ENDING, 0, TICK_ENDING.length);
    }

    private Frame read(byte[] bytes, boolean expectTick) {
        String type = null;
        String cid = null;
        WorldTick tick = null;
        Payload payload = null;
        try (JsonParser parser = JsonLimits.streamingParser(bytes, 0, bytes.length)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new MalformedFrameException("it is not a JSON object");
            }
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                if (parser.nextToken() == JsonToken.VALUE_NULL) {
                    continue;
                }
                switch (name) {
                    case "type" -> type = text(parser, name);
                    case "cid" -> cid = text(parser, name);
                    case "payload" -> {
                        int start = (int) parser.currentTokenLocation().getByteOffset();
                        if (expectTick || Frame.WORLD_TICK.equals(type)) {
                            tick = TickReader.read(parser);
                        } else {
                            parser.skipChildren().finishToken();
                        }
                        payload = new Payload.Text(
                                bytes, start, (int) parser.currentLocation().getByteOffset() - start, null, this.json);
                    }
                    default -> parser.skipChildren();
                }
            }
            if (parser.nextToken() != null) {
                throw new MalformedFrameException("it goes on after its closing brace");
            }
        }
        if (type == null) {
            throw new MalformedFrameException("it has no type");
        }
        if (!type.equals(Frame.WORLD_TICK)) {
            return new Frame(
                    type, cid, (payload != null) ? payload : this.json.payload(EMPTY_OBJECT), null, bytes.length);
        }
        if (payload == null) {
            throw new MalformedFrameException("a world.tick has no payload");
        }
        return (tick != null) ? Frame.of(tick, new ZoneFrame(tick, null, bytes.length), this.json) : read(bytes, true);
    }

    private static String text(JsonParser parser, String name) {
        if (!parser.hasToken(JsonToken.VALUE_STRING)) {
            throw new MalformedFrameException("its " + name + " is not a string");
        }
        return parser.getString();
    }
}
