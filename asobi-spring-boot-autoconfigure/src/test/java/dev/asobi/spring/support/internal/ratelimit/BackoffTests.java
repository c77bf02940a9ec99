package dev.asobi.spring.support.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTests {

    private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    @ParameterizedTest
    @CsvSource({
        "0, 1000, 1500",
        "1, 1000, 3000",
        "2, 2000, 6000",
        "4, 8000, 24000",
        "5, 15000, 30000",
        "2147483647, 15000, 30000"
    })
    void doublesWithinItsBounds(int earlierFailures, long fromMillis, long toMillis) {
        assertThat(this.backoff.delay(earlierFailures, () -> 0)).isEqualTo(TimeUnit.MILLISECONDS.toNanos(fromMillis));
        long to = TimeUnit.MILLISECONDS.toNanos(toMillis);
        assertThat(this.backoff.delay(earlierFailures, () -> -1)).isBetween(to - 1, to);
    }
}
