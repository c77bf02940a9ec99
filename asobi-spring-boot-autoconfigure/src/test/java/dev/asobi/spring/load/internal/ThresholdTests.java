package dev.asobi.spring.load.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.load.LoadResult.Check;
import dev.asobi.spring.support.internal.AsobiSetupException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThresholdTests {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ack-lag.p99 < 250ms        | ack-lag.p99 < 250ms
            p99<250ms                  | ack-lag.p99 < 250ms
            P99 < 0.25s                | ack-lag.p99 < 250ms
            ackLag p(99.90) ≤ .25 s    | ack-lag.p99.9 <= 250ms
            p99\u00a0<\t2 seconds       | ack-lag.p99 < 2s
            ack_lag.avg<1500us         | ack-lag.mean < 1.5ms
            p99.9 < 1.2345s            | ack-lag.p99.9 < 1.2345s
            time-to-match.median < 1m  | time-to-match.p50 < 60s
            rpc.count > 1000           | rpc.count > 1000
            ready >= 99%               | ready >= 99%
            ready >= 0.99              | ready >= 99%
            reconnects = 0             | reconnects == 0
            refusals < 0.5/s           | refusals.rate < 0.5/s
            bytes-in.rate < 2 MB / s   | bytes-in.rate < 2MB/s
            tick-rate >= 19            | tick-rate.mean >= 19/s
            tick-rate.p5 > 18Hz        | tick-rate.p5 > 18/s
            server-memory.max < 1.5GB  | server-memory.max < 1.5GB
            shop.max.max < 1s          | shop.max.max < 1s
            """)
    void readsWhatPeopleTypeAndItsOwnSpelling(String typed, String standard) {
        assertThat(plan(typed).thresholds()).containsExactly(standard);
        assertThat(plan(standard).thresholds()).containsExactly(standard);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fast enough          | cannot be read
            ack-lag.p99 < -1ms   | cannot be read
            lag.p99 < 1s         | names no known figure. The figures are ready, ack-lag, heartbeat
            ack-lag.top < 1s     | lane-delay, shop.max. A statistic follows a dot
            ack-lag < 1s         | Follow ack-lag with one of .p99, .min
            reconnects.p99 < 1   | Follow reconnects with one of .count, .rate
            p999 < 1s            | above 100
            p99 < 250            | has no unit. Write its limit like 250ms
            p99 < 250MB          | a unit that does not fit ack-lag.p99
            ready > 99           | Write its limit like 99%
            """)
    void saysWhatIsWrong(String typed, String message) {
        assertThatExceptionOfType(AsobiSetupException.class)
                .isThrownBy(() -> plan(typed))
                .withMessageContainingAll("'" + typed + "'", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p50 <= 50ms                | true  | 50ms
            p50 < 50ms                 | false | 50ms
            p99 > 98ms                 | true  | 99ms
            min == 1ms                 | true  | 1ms
            ack-lag.count >= 100       | true  | 100
            server-run-queue.max <= 5  | true  | 5
            ready >= 100%              | false | 99.96%
            reconnects == 0            | true  | 0
            frames-in.rate > 5000      | false | 1,234/s
            rpc.p99 < 1s               | false | no samples
            rpc.count < 1              | false | no samples
            """)
    void checksAFigure(String typed, boolean held, String measured) {
        SampleCollector collector = new SampleCollector();
        collector.times(Figure.ACK_LAG, 100_000_000, 1_000_000, 100);
        collector.level(Figure.SERVER_RUN_QUEUE, 5, 1);
        collector.count(Figure.FRAMES_IN, 1234);
        collector.count(Figure.READY, 9996);
        collector.count(Measurements.PLANNED, 10_000);
        Threshold threshold = plan(typed).parsedThresholds().get(0);

        assertThat(threshold.evaluate(collector.collect())).isEqualTo(new Check(threshold.toString(), held, measured));
    }

    @Test
    void aTimerCannotHideAFigure() {
        assertThatExceptionOfType(AsobiSetupException.class)
                .isThrownBy(() -> new LoadPlan("f", List.of(), List.of(), List.of("ack.lag"), false))
                .withMessageContaining("'ack.lag', which is already a figure");
    }

    private static LoadPlan plan(String threshold) {
        return new LoadPlan("f", List.of(), List.of(threshold), List.of("shop.max"), false);
    }
}
