package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import java.lang.reflect.Type;
import java.time.Instant;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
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
        return new Payload.Text(text, 0, text.length, this);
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
}
