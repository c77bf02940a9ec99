package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import java.io.ByteArrayOutputStream;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.NullNode;

/** Teaches a mapper the library's types that are not plain records on the wire. */
final class ProtocolModule extends SimpleModule {

    ProtocolModule(AsobiJson json) {
        super("asobi-protocol");
        addDeserializer(GameData.class, new GameDataDeserializer(json));
        addDeserializer(Zone.class, reading(TickReader::readZone));
        addDeserializer(WorldTick.class, reading(TickReader::read));
        addDeserializer(
                MatchState.class, reading((parser) -> asText(parser, json).as(MatchState.class)));
    }

    private static Payload asText(JsonParser parser, AsobiJson json) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator generator = json.protocol().createGenerator(text)) {
            generator.copyCurrentStructure(parser);
        }
        return json.payload(text.toByteArray());
    }

    private static <T> ValueDeserializer<T> reading(Function<JsonParser, T> reader) {
        return new ValueDeserializer<>() {

            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) {
                return reader.apply(parser);
            }
        };
    }

    private static final class GameDataDeserializer extends ValueDeserializer<GameData> {

        private final AsobiJson json;

        GameDataDeserializer(AsobiJson json) {
            this.json = json;
        }

        @Override
        public GameData deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.currentToken().isStructStart()) {
                return this.json.payload(context.readTree(parser));
            }
            // Kept as text, since a tree of small values takes twenty times the room.
            return asText(parser, this.json);
        }

        @Override
        public GameData getNullValue(DeserializationContext context) {
            return this.json.payload(NullNode.getInstance());
        }
    }
}
