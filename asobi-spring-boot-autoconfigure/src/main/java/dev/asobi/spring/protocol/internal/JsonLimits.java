package dev.asobi.spring.protocol.internal;

import java.util.Locale;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Limits the JSON that a mapper turns into objects. A limit in bytes cannot do that: maps of small values take twenty
 * times the room of their text.
 */
public final class JsonLimits extends StreamReadConstraints {

    private static final long serialVersionUID = 1L;

    /** A token takes up to some 60 bytes as an object, so one value can fill less than half of the heap. */
    private static final int HEAP_PER_TOKEN = 160;

    private static final JsonFactory STREAMING = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(AsobiJson.MAX_DEPTH)
                    .build())
            .build();

    JsonLimits() {
        super(
                AsobiJson.MAX_DEPTH,
                DEFAULT_MAX_DOC_LEN,
                Runtime.getRuntime().maxMemory() / HEAP_PER_TOKEN,
                DEFAULT_MAX_NUM_LEN,
                DEFAULT_MAX_STRING_LEN,
                DEFAULT_MAX_NAME_LEN);
    }

    /** Returns a parser with no limit on tokens, for a reader that skips the game's data or keeps it as text. */
    public static JsonParser streamingParser(byte[] text, int offset, int length) {
        return STREAMING.createParser(ObjectReadContext.empty(), text, offset, length);
    }

    @Override
    public void validateTokenCount(long count) {
        if (count > getMaxTokenCount()) {
            throw new StreamConstraintsException(String.format(
                    Locale.ROOT,
                    "it has more than %,d JSON tokens, which is too many for this heap. Ask for less, or raise -Xmx",
                    getMaxTokenCount()));
        }
    }
}
