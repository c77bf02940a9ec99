package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.WorldAck;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@code world.ack} in exactly the form that the server writes. It is the one frequent frame that no two bots
 * share, and starting a parser costs more than the rest of its handling.
 */
final class AckReader {

    private static final byte[] BEFORE_SEQ = ascii("{\"payload\":{\"seq\":");

    private static final byte[] BEFORE_TICK = ascii(",\"tick\":");

    private static final byte[] ENDING = ascii("},\"type\":\"world.ack\"}");

    private static final int PAYLOAD_START = "{\"payload\":".length();

    /** More could overflow a long. */
    private static final int MAX_DIGITS = 18;

    private final byte[] bytes;

    private int position;

    private AckReader(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Returns the ack, or {@code null} for any other frame or form. */
    static @Nullable Frame read(byte[] bytes, AsobiJson json) {
        AckReader reader = new AckReader(bytes);
        long seq = reader.skip(BEFORE_SEQ) ? reader.number() : -1;
        long tick = (seq >= 0 && reader.skip(BEFORE_TICK)) ? reader.number() : -1;
        int payloadEnd = reader.position + 1;
        if (tick < 0 || !reader.skip(ENDING) || reader.position != bytes.length) {
            return null;
        }
        Payload payload =
                new Payload.Text(bytes, PAYLOAD_START, payloadEnd - PAYLOAD_START, new WorldAck(tick, seq), json);
        return new Frame("world.ack", null, payload, null, bytes.length);
    }

    private boolean skip(byte[] text) {
        int from = this.position;
        this.position += text.length;
        return this.position <= this.bytes.length
                && Arrays.equals(this.bytes, from, this.position, text, 0, text.length);
    }

    private long number() {
        int from = this.position;
        long number = 0;
        while (this.position < this.bytes.length
                && this.bytes[this.position] >= '0'
                && this.bytes[this.position] <= '9') {
            number = 10 * number + this.bytes[this.position++] - '0';
        }
        int digits = this.position - from;
        boolean isJson = digits == 1 || (digits > 1 && this.bytes[from] != '0');
        return (isJson && digits <= MAX_DIGITS) ? number : -1;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
