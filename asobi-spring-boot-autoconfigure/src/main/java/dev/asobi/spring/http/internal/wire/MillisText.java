package dev.asobi.spring.http.internal.wire;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Reads epoch milliseconds that may be quoted, as Google's are when the server passes them on. */
public final class MillisText extends ValueDeserializer<Instant> {

    @Override
    public @Nullable Instant deserialize(JsonParser parser, DeserializationContext context) {
        return "undefined".equals(parser.getString())
                ? null
                : Instant.ofEpochMilli(context.readValue(parser, Long.class));
    }
}
