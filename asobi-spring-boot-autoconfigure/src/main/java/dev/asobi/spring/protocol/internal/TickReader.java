package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Streams the JSON payload of a {@code world.tick} into its record. */
final class TickReader {

    private TickReader() {}

    static WorldTick read(JsonParser parser) {
        expect(parser.hasToken(JsonToken.START_OBJECT), "a world.tick payload is not an object");
        Zone zone = null;
        Long frameSeq = null;
        boolean keyframe = false;
        long tick = 0;
        List<WorldTick.Update> updates = List.of();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (parser.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (name) {
                case "zone" -> zone = readZone(parser);
                case "frame_seq" -> frameSeq = parser.getLongValue();
                case "kf" -> keyframe = parser.getBooleanValue();
                case "tick" -> tick = parser.getLongValue();
                case "updates" -> updates = readUpdates(parser);
                default -> parser.skipChildren();
            }
        }
        return new WorldTick(zone, frameSeq, keyframe, tick, updates);
    }

    static Zone readZone(JsonParser parser) {
        expect(parser.hasToken(JsonToken.START_ARRAY), "a zone is not [x, y]");
        parser.nextToken();
        int x = parser.getIntValue();
        parser.nextToken();
        int y = parser.getIntValue();
        expect(parser.nextToken() == JsonToken.END_ARRAY, "a zone is not [x, y]");
        return new Zone(x, y);
    }

    private static List<WorldTick.Update> readUpdates(JsonParser parser) {
        if (parser.hasToken(JsonToken.START_OBJECT) && parser.nextToken() == JsonToken.END_OBJECT) {
            return List.of();
        }
        expect(parser.hasToken(JsonToken.START_ARRAY), "updates is not a list");
        List<WorldTick.Update> updates = new ArrayList<>();
        FieldMap.Builder fields = new FieldMap.Builder();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            expect(parser.hasToken(JsonToken.START_OBJECT), "an update is not an object");
            WorldTick.Update update = readUpdate(parser, fields);
            if (update != null) {
                updates.add(update);
            }
        }
        return Collections.unmodifiableList(updates);
    }

    /**
     * A game's own field named {@code id} or {@code op} arrives as a duplicate key, ahead of the server's. So the last
     * one that could be the server's is taken, and the other stays a field. An unknown op gives {@code null}.
     */
    private static WorldTick.@Nullable Update readUpdate(JsonParser parser, FieldMap.Builder fields) {
        String id = null;
        WorldTick.Op op = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            boolean text = parser.nextToken() == JsonToken.VALUE_STRING;
            WorldTick.Op named = (text && name.equals("op")) ? op(parser) : null;
            if (named != null) {
                if (op != null) {
                    fields.put(name, letter(op));
                }
                op = named;
            } else if (text && name.equals("id")) {
                if (id != null) {
                    fields.put(name, id);
                }
                id = parser.getString();
            } else {
                fields.put(name, PlainValues.read(parser));
            }
        }
        FieldMap built = fields.build();
        if (op == null) {
            return null;
        }
        if (id == null) {
            throw new MalformedFrameException("an update has no id");
        }
        return new WorldTick.Update(op, id, built);
    }

    private static WorldTick.@Nullable Op op(JsonParser parser) {
        return switch ((parser.getStringLength() == 1) ? parser.getStringCharacters()[parser.getStringOffset()] : '?') {
            case 'a' -> WorldTick.Op.ADD;
            case 'u' -> WorldTick.Op.UPDATE;
            case 'r' -> WorldTick.Op.REMOVE;
            default -> null;
        };
    }

    static String letter(WorldTick.Op op) {
        return op.name().substring(0, 1).toLowerCase(Locale.ROOT);
    }

    private static void expect(boolean holds, String problem) {
        if (!holds) {
            throw new MalformedFrameException(problem);
        }
    }
}
