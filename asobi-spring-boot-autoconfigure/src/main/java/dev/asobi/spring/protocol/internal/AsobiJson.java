package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.DeserializationProblemHandler;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** An application's two mappers: the library's own for what the server defines, and one for what the game defines. */
public final class AsobiJson {

    /** How deep a received value may nest. */
    public static final int MAX_DEPTH = 100;

    private final JsonMapper protocol;

    private final JsonMapper game;

    public AsobiJson() {
        this((builder) -> {});
    }

    public AsobiJson(AsobiJsonCustomizer customizer) {
        this.protocol = builder()
                .annotationIntrospector(new NullnessIntrospector())
                .addModule(new SimpleModule("asobi-times").addDeserializer(Instant.class, new ServerTimeDeserializer()))
                .build();
        JsonMapper.Builder game = builder()
                .addModule(
                        new SimpleModule("asobi-keys").setDeserializerModifier(new RelaxedKeysDeserializer.Modifier()));
        customizer.customize(game);
        this.game = game.build();
    }

    /** Returns the mappers for values that belong to no application. */
    public static AsobiJson defaults() {
        return Defaults.JSON;
    }

    private JsonMapper.Builder builder() {
        JsonFactory factory = JsonFactory.builder()
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .addDecorator((owner, generator) -> new FiniteNumbers(generator))
                .streamReadConstraints(new JsonLimits())
                .build();
        return JsonMapper.builder(factory)
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .addHandler(new EmptyTableHandler())
                .addModule(new ProtocolModule(this));
    }

    /** Returns the mapper for records that mirror the server. It reads their nullness: see {@link NullnessIntrospector}. */
    public JsonMapper protocol() {
        return this.protocol;
    }

    /** Returns the mapper for the game's own types. */
    public JsonMapper game() {
        return this.game;
    }

    /** Returns a parser that only gives tokens. */
    JsonParser parser(byte[] text, int offset, int length) {
        return this.protocol.tokenStreamFactory().createParser(ObjectReadContext.empty(), text, offset, length);
    }

    JsonMapper mapperFor(Type type) {
        boolean ours = type instanceof Class<?> raw && raw.getPackage() == AsobiFrame.class.getPackage();
        return ours ? this.protocol : this.game;
    }

    /** Wraps a tree, which the caller must not change afterwards. */
    public Payload payload(JsonNode tree) {
        return Payload.of(this, () -> tree);
    }

    /** Wraps JSON text, which the caller must not change afterwards. */
    public Payload payload(byte[] text) {
        return new Payload.Text(text, 0, text.length, null, this);
    }

    /** Writes a game's value as JSON text. */
    public byte[] write(Object value) {
        try {
            return this.game.writeValueAsBytes(value);
        } catch (JacksonException ex) {
            throw unwritable(value.getClass().getName(), ex);
        }
    }

    /** Returns the failure to write something. Jackson's own message can quote a secret, so it stays in the cause. */
    public static AsobiException unwritable(String what, JacksonException ex) {
        String why = (ex instanceof FiniteNumbers.NotFinite) ? ": " + ex.getOriginalMessage() : "";
        return new AsobiException("invalid_payload", "Cannot write " + what + " as JSON" + why, ex);
    }

    /** Loaded on first use, so that an application never builds these mappers. */
    private static final class Defaults {

        static final AsobiJson JSON = new AsobiJson();
    }

    /** Lua has one table type, so an empty map can arrive as {@code []} and an empty list as <code>{}</code>. */
    private static final class EmptyTableHandler extends DeserializationProblemHandler {

        @Override
        public Object handleUnexpectedToken(
                DeserializationContext context,
                JavaType type,
                JsonToken token,
                JsonParser parser,
                @Nullable String message) {
            boolean wantsList = type.isCollectionLikeType() || type.isArrayType();
            if (wantsList && token == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.END_OBJECT) {
                return context.readTreeAsValue(context.getNodeFactory().arrayNode(), type);
            }
            if (!wantsList && token == JsonToken.START_ARRAY && parser.nextToken() == JsonToken.END_ARRAY) {
                return context.readTreeAsValue(context.getNodeFactory().objectNode(), type);
            }
            return NOT_HANDLED;
        }
    }

    /** Reads the server's two forms of time: epoch milliseconds, and ISO text whose seconds are not padded. */
    private static final class ServerTimeDeserializer extends ValueDeserializer<Instant> {

        private static final DateTimeFormatter UNPADDED = new DateTimeFormatterBuilder()
                .appendPattern("uuuu-MM-dd'T'HH:mm:s")
                .optionalStart()
                .appendFraction(java.time.temporal.ChronoField.NANO_OF_SECOND, 1, 9, true)
                .optionalEnd()
                .appendOffsetId()
                .toFormatter(Locale.ROOT);

        @Override
        public Instant deserialize(JsonParser parser, DeserializationContext context) {
            String text = parser.getString();
            // Google's milliseconds are quoted, and the server passes them on so.
            if (parser.currentToken().isNumeric() || text.matches("\\d{1,18}")) {
                return Instant.ofEpochMilli(parser.getValueAsLong());
            }
            try {
                return UNPADDED.parse(text, Instant::from);
            } catch (DateTimeParseException ex) {
                throw context.weirdStringException(text, Instant.class, "not a time");
            }
        }
    }
}
