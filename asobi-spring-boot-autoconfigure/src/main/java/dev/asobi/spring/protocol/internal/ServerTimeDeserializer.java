package dev.asobi.spring.protocol.internal;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/** Reads the server's two forms of time: epoch milliseconds, and ISO text whose seconds are not padded. */
final class ServerTimeDeserializer extends ValueDeserializer<Instant> {

    private static final DateTimeFormatter UNPADDED = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd'T'HH:mm:s")
            .optionalStart()
            .appendFraction(java.time.temporal.ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendOffsetId()
            .toFormatter(Locale.ROOT);

    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext context) {
        if (parser.currentToken().isNumeric()) {
            return Instant.ofEpochMilli(parser.getLongValue());
        }
        String text = parser.getString();
        try {
            return UNPADDED.parse(text, Instant::from);
        } catch (DateTimeParseException ex) {
            throw context.weirdStringException(text, Instant.class, "not a time");
        }
    }
}
