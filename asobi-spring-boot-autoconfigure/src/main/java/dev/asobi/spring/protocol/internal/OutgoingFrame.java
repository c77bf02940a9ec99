package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.io.JsonStringEncoder;

/** A frame to send, checked against the server's limits in the caller's thread. */
public final class OutgoingFrame {

    public static final int MAX_BYTES = 65_536;

    public static final long MAX_SEQ = (1L << 53) - 1;

    /** The most that a cid or a seq adds. */
    private static final int MAX_TAG = ",\"seq\":9007199254740991".length();

    private static final byte[] SEQ = utf8(",\"seq\":");

    /** The heads of the frames that bots send many times a second. */
    private static final Map<String, byte[]> INPUT_HEADS =
            Map.of("world.input", head("world.input"), "match.input", head("match.input"));

    private final String type;

    private final byte[] payload;

    private final byte[] head;

    /**
     * Writes a payload with the game's mapper.
     *
     * @throws AsobiException if it is not a JSON object, or makes the frame too large
     */
    public OutgoingFrame(String type, Object payload, AsobiJson json) {
        this.type = type;
        this.payload = json.write(payload);
        byte[] head = INPUT_HEADS.get(type);
        this.head = (head != null) ? head : head(type);
        if (this.payload.length == 0 || this.payload[0] != '{') {
            throw new AsobiException(
                    "invalid_payload",
                    "The payload of %s must be a record, bean or map, not %s"
                            .formatted(LogText.of(type), payload.getClass().getName()));
        }
        int size = this.head.length + this.payload.length + MAX_TAG + 1;
        if (size > MAX_BYTES) {
            throw new AsobiException(
                    "payload_too_large",
                    String.format(
                            Locale.ROOT,
                            "This %s frame would be %,d bytes, and the server's limit is %,d",
                            LogText.of(type),
                            size,
                            MAX_BYTES));
        }
    }

    public static long checkSeq(long seq) {
        if (seq < 0 || seq > MAX_SEQ) {
            throw new AsobiException(
                    "invalid_seq", "The seq " + seq + " is outside the server's range of 0 to " + MAX_SEQ);
        }
        return seq;
    }

    public String type() {
        return this.type;
    }

    public byte[] payload() {
        return this.payload;
    }

    /** Returns the frame's text in UTF-8, as the two methods below do. */
    public byte[] plain() {
        return text(new byte[0], 0);
    }

    public byte[] withCid(String cid) {
        return text(utf8(",\"cid\":\"" + cid + "\""), 0);
    }

    public byte[] withSeq(long seq) {
        int digits = 1;
        for (long rest = seq; rest >= 10; rest /= 10) {
            digits++;
        }
        byte[] text = text(SEQ, digits);
        long rest = seq;
        for (int digit = 0; digit < digits; digit++) {
            text[text.length - 2 - digit] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        return text;
    }

    /** Leaves some room between the tag and the closing brace. */
    private byte[] text(byte[] tag, int room) {
        byte[] text = Arrays.copyOf(this.head, this.head.length + this.payload.length + tag.length + room + 1);
        System.arraycopy(this.payload, 0, text, this.head.length, this.payload.length);
        System.arraycopy(tag, 0, text, this.head.length + this.payload.length, tag.length);
        text[text.length - 1] = '}';
        return text;
    }

    private static byte[] head(String type) {
        StringBuilder head = new StringBuilder("{\"type\":\"");
        JsonStringEncoder.getInstance().quoteAsString(type, head);
        return utf8(head.append("\",\"payload\":").toString());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
