package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.support.internal.LogText;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Converts between Java values and the JSON of requests and replies, failing only with {@link AsobiException}. */
public final class Bodies {

    private final AsobiJson json;

    Bodies(AsobiJson json) {
        this.json = json;
    }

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
            throw new AsobiException(
                    "invalid_payload", "Cannot write " + value.getClass().getName() + " as JSON", ex);
        }
    }

    /** Writes the parameters of an extension call, which the server takes only as an object. */
    public ObjectNode params(Object params) {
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
    public <T> T read(@Nullable JsonNode reply, String pointer, Type type) {
        JsonNode part = present(reply).at(pointer);
        if (part.isMissingNode() || (part.isNull() && type != GameData.class)) {
            throw JsonBodyConverter.mismatch(type, "it has nothing at " + pointer);
        }
        try {
            return this.json
                    .protocol()
                    .readValue(
                            this.json.protocol().treeAsTokens(part),
                            this.json.protocol().constructType(type));
        } catch (JacksonException ex) {
            throw JsonBodyConverter.mismatch(type, LogText.of(ex.getOriginalMessage()));
        }
    }

    /** Every success is a JSON object, so any other reply is not the server's. */
    static JsonNode present(@Nullable JsonNode reply) {
        if (reply == null || !reply.isObject()) {
            throw JsonBodyConverter.mismatch(JsonNode.class, "it is empty, or no JSON object");
        }
        return reply;
    }
}
