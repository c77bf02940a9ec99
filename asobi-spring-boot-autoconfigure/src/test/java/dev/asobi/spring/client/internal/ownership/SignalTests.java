package dev.asobi.spring.client.internal.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignalTests {

    @Test
    void version1IsReadAndWritten() {
        String text = "asobi-owner/1 0a1b holding ff 7 BQ";
        Signal signal = new Signal("0a1b", Signal.Kind.HOLDING, 255, 7, BitSet.valueOf(new long[] {5}));
        assertThat(Signal.parse(text)).isEqualTo(signal);
        assertThat(signal.text()).isEqualTo(text);
    }

    @Test
    void seatsNameTheirWorld() {
        String text = "asobi-owner/1 0a1b seated ff 0 BQ 01b8-dac5";
        Signal signal = new Signal("0a1b", Signal.Kind.SEATED, 255, 0, BitSet.valueOf(new long[] {5}), "01b8-dac5");

        assertThat(Signal.parse(text)).isEqualTo(signal);
        assertThat(signal.text()).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "asobi-owner/1",
                "asobi-owner/2 0a hello ff 0 -",
                "asobi-owner/1 0a shout ff 0 -",
                "asobi-owner/1 0a hello ff -1 -",
                "asobi-owner/1 0a hello ff 99999999999999999999 -",
                "asobi-owner/1 0a holding ff 0 A",
                "see asobi-owner/1 0a hello ff 0 -"
            })
    void anythingElseIsNoSignal(String text) {
        assertThat(Signal.parse(text)).isNull();
    }

    @Test
    void theLargestFleetFitsInADirectMessage() {
        BitSet all = new BitSet();
        all.set(0, 1_000_000);
        assertThat(new Signal("0123456789ab", Signal.Kind.HOLDING, Long.MAX_VALUE >> 4, 0, all).text())
                .hasSizeLessThanOrEqualTo(2000);
    }
}
