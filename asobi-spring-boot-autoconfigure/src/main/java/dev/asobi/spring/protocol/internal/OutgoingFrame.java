package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import tools.jackson.core.io.JsonStringEncoder;

/** A frame to send, checked against the server's limits in the caller's thread. */
public final class OutgoingFrame {

    public static final int MAX_BYTES = 65_536;

    public static final long MAX_SEQ = (1L << 53) - 1;

    /** The most that a cid or a seq adds. */
    private static final int MAX_TAG = ",\"seq\":9007199254740991".length();

    private final String type;

    private final byte[] payload;

    private final String head;

    /**
     * Writes a payload with the game's mapper.
     *
     * @throws AsobiException if it is not a JSON object, or makes the frame too large
     */
    public OutgoingFrame(String type, Object payload, AsobiJson json) {
        this.type = type;
        this.payload = json.write(payload);
        StringBuilder head = new StringBuilder("{\"type\":\"");
        JsonStringEncoder.getInstance().quoteAsString(type, head);
        this.head = head.append("\",\"payload\":").toString();
        if (this.payload.length == 0 || this.payload[0] != '{') {
            throw new AsobiException(
                    "invalid_payload",
                    "The payload of %s must be a record, bean or map, not %s"
                            .formatted(LogText.of(type), payload.getClass().getName()));
        }
        int size = this.head.getBytes(StandardCharsets.UTF_8).length + this.payload.length + MAX_TAG + 1;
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

    public String plain() {
        return text("");
    }

    public String withCid(String cid) {
        return text(",\"cid\":\"" + cid + "\"");
    }

    public String withSeq(long seq) {
        return text(",\"seq\":" + seq);
    }

    private String text(String tag) {
        return this.head + new String(this.payload, StandardCharsets.UTF_8) + tag + "}";
    }
}
