package dev.asobi.spring.client;

import dev.asobi.spring.protocol.internal.OutgoingFrame;
import java.util.OptionalLong;

/** Options for {@link AsobiClient#send(String, Object, SendOptions)}. Immutable. */
public final class SendOptions {

    private static final SendOptions DEFAULTS = new SendOptions(false, OptionalLong.empty());

    private final boolean dedupe;

    private final OptionalLong seq;

    private SendOptions(boolean dedupe, OptionalLong seq) {
        this.dedupe = dedupe;
        this.seq = seq;
    }

    /** {@return options with no stamp and no deduplication} */
    public static SendOptions defaults() {
        return DEFAULTS;
    }

    /** {@return a copy that skips a payload equal to the last of its type, on the same socket and in the same place} */
    public SendOptions withDedupe() {
        return new SendOptions(true, this.seq);
    }

    /**
     * {@return a copy that stamps the frame}
     *
     * @param seq from 0 to 2<sup>53</sup>-1
     */
    public SendOptions withSeq(long seq) {
        return new SendOptions(this.dedupe, OptionalLong.of(OutgoingFrame.checkSeq(seq)));
    }

    /** {@return whether a repeated payload is skipped} */
    public boolean dedupe() {
        return this.dedupe;
    }

    /** {@return the stamp, if any} */
    public OptionalLong seq() {
        return this.seq;
    }
}
