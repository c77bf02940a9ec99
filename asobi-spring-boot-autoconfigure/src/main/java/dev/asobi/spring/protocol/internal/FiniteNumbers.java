package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.exc.StreamWriteException;
import tools.jackson.core.util.JsonGeneratorDelegate;

/** Refuses NaN and infinity. JSON has neither, and Jackson would send strings, on which a script's arithmetic fails. */
final class FiniteNumbers extends JsonGeneratorDelegate {

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    FiniteNumbers(JsonGenerator generator) {
        super(generator, false);
    }

    @Override
    public JsonGenerator writeNumber(double value) {
        checkFinite(value);
        return super.writeNumber(value);
    }

    @Override
    public JsonGenerator writeNumber(float value) {
        checkFinite(value);
        return super.writeNumber(value);
    }

    /** Jackson writes a kind of number that it does not know by its text. */
    @Override
    public JsonGenerator writeNumber(@Nullable String value) {
        if (value != null && NOT_FINITE.contains(value)) {
            checkFinite(Double.parseDouble(value));
        }
        return super.writeNumber(value);
    }

    @Override
    public JsonGenerator writeArray(double[] values, int offset, int length) {
        writeStartArray(values, length);
        for (int index = offset; index < offset + length; index++) {
            writeNumber(values[index]);
        }
        return writeEndArray();
    }

    private void checkFinite(double value) {
        if (!Double.isFinite(value)) {
            String path = path(streamWriteContext(), true);
            String field = path.isEmpty() ? "it" : "'" + LogText.of(path) + "'";
            throw new NotFinite(this, field + " is " + value + ", and JSON has only finite numbers");
        }
    }

    /** Returns a path such as {@code route[1].x}. The innermost list has not yet counted the value being written. */
    private static String path(TokenStreamContext context, boolean innermost) {
        if (context.inRoot()) {
            return "";
        }
        String parent = path(context.getParent(), false);
        return context.inArray()
                ? parent + "[" + (innermost ? context.getEntryCount() : context.getCurrentIndex()) + "]"
                : parent + (parent.isEmpty() ? "" : ".") + context.currentName();
    }

    /** Passes through Jackson's serializers unwrapped. Its message quotes no value but the number. */
    static final class NotFinite extends StreamWriteException {

        NotFinite(JsonGenerator generator, String message) {
            super(generator, message);
        }
    }
}
