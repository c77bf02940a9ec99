package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.JsonLimits;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts between Java values and the JSON of requests and replies, failing only with {@link AsobiException}. */
public record Bodies(AsobiJson json) {

    ObjectNode object() {
        return this.json.protocol().createObjectNode();
    }

    /** Writes an argument: the library's own enums as the server spells them, and all else as the game does. */
    JsonNode write(@Nullable Object value) {
        if (value == null) {
            return NullNode.getInstance();
        }
        boolean ours = value instanceof Enum<?>
                && value.getClass().getPackageName().startsWith(AsobiApi.class.getPackageName() + ".");
        try {
            return (ours ? this.json.protocol() : this.json.game()).valueToTree(value);
        } catch (JacksonException ex) {
            throw AsobiJson.unwritable(value.getClass().getName(), ex);
        }
    }

    /** Writes the parameters of an extension call, which the server takes only as an object. */
    public ObjectNode params(Object params) {
        // A tree takes NaN, and that of a GET goes into the query without ever being written as JSON.
        this.json.write(params);
        if (write(params) instanceof ObjectNode object) {
            return object;
        }
        throw new AsobiException(
                "invalid_payload",
                "The parameters of an extension call must be a JSON object, and a "
                        + params.getClass().getName() + " is not written as one");
    }

    /** Reads the part of a reply at a JSON pointer, with the protocol mapper. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T read(@Nullable JsonReply reply, String pointer, Type type) {
        ObjectReader reader = this.json
                .protocol()
                .readerFor(this.json.protocol().constructType(type))
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        byte[] text = present(reply).text;
        try (JsonParser parser = JsonLimits.streamingParser(text, 0, text.length)) {
            if (!moveTo(parser, JsonPointer.compile(pointer))
                    || (parser.hasToken(JsonToken.VALUE_NULL) && type != GameData.class)) {
                throw JsonBodyConverter.mismatch(type, "it has nothing at " + pointer);
            }
            return reader.readValue(parser);
        } catch (JacksonException ex) {
            throw JsonBodyConverter.mismatch(type, LogText.of(ex.getOriginalMessage()));
        }
    }

    /** Moves into the parser's next value, as far as a pointer goes, and returns whether there is anything there. */
    private static boolean moveTo(JsonParser parser, JsonPointer pointer) {
        JsonToken token = parser.nextToken();
        if (pointer.matches()) {
            return true;
        }
        while (token == JsonToken.START_OBJECT && parser.nextName() != null) {
            if (pointer.matchesProperty(parser.currentName())) {
                return moveTo(parser, pointer.tail());
            }
            parser.nextToken();
            parser.skipChildren();
        }
        return false;
    }

    static JsonReply present(@Nullable JsonReply reply) {
        if (reply == null) {
            throw JsonBodyConverter.mismatch(JsonReply.class, "it is empty");
        }
        return reply;
    }
}
