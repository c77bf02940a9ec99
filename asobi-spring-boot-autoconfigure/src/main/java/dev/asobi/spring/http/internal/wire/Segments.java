package dev.asobi.spring.http.internal.wire;

import java.nio.charset.StandardCharsets;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;

/**
 * Spells a name as one path segment. The server never decodes a segment, so the spelling is what it stores, and must
 * never change: as little as possible is escaped, so that names agree with the game's scripts.
 */
public final class Segments {

    /** The width of the server's columns. It crashes on more. */
    private static final int MAX_LENGTH = 255;

    /** Goes before a name of one or two dots, which a proxy would resolve even if escaped. No other name gives it. */
    private static final String DOTS_PREFIX = "%7E";

    private Segments() {}

    /** Returns the segment for a name; {@code what} is the argument to blame if there is none. */
    public static String encode(String what, String name) {
        Assert.isTrue(!name.isEmpty(), () -> "'" + what + "' must not be empty");
        Assert.isTrue(
                StandardCharsets.UTF_8.newEncoder().canEncode(name),
                () -> "'" + what + "' holds half of a surrogate pair");
        String segment = escape(name);
        Assert.isTrue(
                segment.length() <= MAX_LENGTH,
                () -> "'%s' takes %d bytes once escaped, and the server holds %d"
                        .formatted(what, segment.length(), MAX_LENGTH));
        return segment;
    }

    /** Returns the name that gives this segment, or the segment itself if another client spelt it. */
    public static String decode(String segment) {
        try {
            String name = StringUtils.uriDecode(
                    segment.startsWith(DOTS_PREFIX) ? segment.substring(DOTS_PREFIX.length()) : segment,
                    StandardCharsets.UTF_8);
            return escape(name).equals(segment) ? name : segment;
        } catch (IllegalArgumentException ex) {
            return segment;
        }
    }

    private static String escape(String name) {
        if (name.equals(".") || name.equals("..")) {
            return DOTS_PREFIX + name;
        }
        // Some proxies end a segment at a semicolon.
        return UriUtils.encodePathSegment(name, StandardCharsets.UTF_8).replace(";", "%3B");
    }

    /** Reads a name that the server took from a path. */
    public static final class Reader extends ValueDeserializer<String> {

        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            return decode(context.readValue(parser, String.class));
        }
    }
}
