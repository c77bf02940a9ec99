package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTimesTests {

    private final RunTimes times = new RunTimes(true);

    private int runsUntilQuick() {
        int runs = 0;
        for (; !this.times.isQuick(); runs++) {
            this.times.record(0);
        }
        return runs;
    }

    @ParameterizedTest
    @CsvSource({"1, 500000, true", "1000, 150, true", "10, 5000, false", "1000, 300, false"})
    void quickCodeStaysSoUnlessItIsSlowForSeveralRuns(int runs, long micros, boolean isQuick) {
        for (int run = 0; run < 1000; run++) {
            this.times.record(0);
        }
        for (int run = 0; run < runs; run++) {
            this.times.record(micros * 1000);
        }
        assertThat(this.times.isQuick()).isEqualTo(isQuick);
    }

    @Test
    void newCodeHasToProveItselfAndEachStallDoublesTheProof() {
        assertThat(runsUntilQuick()).isEqualTo(33);
        this.times.recordStall();
        assertThat(runsUntilQuick()).isEqualTo(4901);
        this.times.recordStall();
        assertThat(runsUntilQuick()).isEqualTo(9901);
    }
}
