package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.internal.OutgoingFrame;

/**
 * A frame that expects no answer.
 *
 * @param seq its stamp, or {@link #UNSTAMPED}
 * @param value what the user passed, for prediction
 * @param offered when it was handed over
 */
public record Input(OutgoingFrame frame, long seq, Object value, long offered) {

    public static final long UNSTAMPED = -1;

    byte[] text() {
        return (this.seq == UNSTAMPED) ? this.frame.plain() : this.frame.withSeq(this.seq);
    }
}
