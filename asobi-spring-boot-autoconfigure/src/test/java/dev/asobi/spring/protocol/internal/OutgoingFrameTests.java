package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.protocol.AsobiException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutgoingFrameTests {

    private final AsobiJson json = new AsobiJson();

    @Test
    void writesTheEnvelope() {
        OutgoingFrame frame = new OutgoingFrame("a\"b", new Move(1), this.json);

        assertThat(frame.plain()).asString().isEqualTo("{\"type\":\"a\\\"b\",\"payload\":{\"move_x\":1}}");
        assertThat(frame.withCid("7")).asString().endsWith("{\"move_x\":1},\"cid\":\"7\"}");
        for (long seq : new long[] {0, 9, 10, 1024, OutgoingFrame.MAX_SEQ}) {
            assertThat(frame.withSeq(seq)).asString().endsWith("{\"move_x\":1},\"seq\":" + seq + "}");
        }
    }

    @Test
    void theLargestFrameAllowedIsExactlyTheServersLimit() {
        int room = OutgoingFrame.MAX_BYTES - sized(0).withSeq(OutgoingFrame.MAX_SEQ).length;

        assertThat(sized(room).withSeq(OutgoingFrame.MAX_SEQ)).hasSize(65_536);
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> sized(room + 1))
                .withMessageContaining("65,536");
    }

    @Test
    void refusesAPayloadThatIsNotAnObjectAndASeqOutOfRange() {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> new OutgoingFrame("t", List.of(), this.json))
                .withMessageContaining("record, bean or map");
        assertThatExceptionOfType(AsobiException.class).isThrownBy(() -> OutgoingFrame.checkSeq(-1));
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> OutgoingFrame.checkSeq(1L << 53))
                .withMessageContaining("9007199254740991");
    }

    private OutgoingFrame sized(int characters) {
        return new OutgoingFrame("t", Map.of("a", "x".repeat(characters)), this.json);
    }

    record Move(int moveX) {}
}
