package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.JsonLimits;
import dev.asobi.spring.support.internal.logging.LogText;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractGenericHttpMessageConverter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes bodies with one mapper, so that one that does not fit is an {@link AsobiException}. */
final class JsonBodyConverter extends AbstractGenericHttpMessageConverter<Object> {

    private final JsonMapper json;

    JsonBodyConverter(JsonMapper json) {
        super(MediaType.APPLICATION_JSON, MediaType.ALL);
        this.json = json;
    }

    @Override
    public Object read(Type type, @Nullable Class<?> contextClass, HttpInputMessage message) throws IOException {
        byte[] body = message.getBody().readAllBytes();
        if (type == byte[].class) {
            return body;
        }
        if (type == String.class) {
            return new String(body, StandardCharsets.UTF_8);
        }
        try {
            if (type == JsonReply.class) {
                return checked(body);
            }
            Object value = this.json.readValue(body, this.json.constructType(type));
            if (value == null) {
                throw mismatch(type, "it is null");
            }
            return value;
        } catch (StreamConstraintsException ex) {
            throw mismatch(type, ex.getOriginalMessage());
        } catch (JacksonException ex) {
            // Jackson's message can quote the body, and a body can hold tokens.
            throw mismatch(
                    type,
                    ex.getPath().isEmpty()
                            ? "it is " + LogText.of(message.getHeaders().getFirst(HttpHeaders.CONTENT_TYPE))
                                    + " of another shape"
                            : "it differs at " + LogText.of(ex.getPathReference()));
        }
    }

    /** Every success is a JSON object, so any other reply is not the server's. */
    private static JsonReply checked(byte[] body) {
        try (JsonParser parser = JsonLimits.streamingParser(body, 0, body.length)) {
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.skipChildren().nextToken() != null) {
                throw mismatch(JsonReply.class, "it is no JSON object");
            }
            return new JsonReply(body);
        }
    }

    @Override
    protected Object readInternal(Class<?> type, HttpInputMessage message) throws IOException {
        return read(type, null, message);
    }

    @Override
    protected void writeInternal(Object value, @Nullable Type type, HttpOutputMessage message) throws IOException {
        try {
            message.getBody().write((value instanceof byte[] text) ? text : this.json.writeValueAsBytes(value));
        } catch (JacksonException ex) {
            throw AsobiJson.unwritable("the request", ex);
        }
    }

    static AsobiException mismatch(Type type, String why) {
        return new AsobiException(
                "payload_mismatch",
                "Cannot read the reply as " + ((type == JsonReply.class) ? "JSON" : type.getTypeName()) + ": " + why);
    }
}
