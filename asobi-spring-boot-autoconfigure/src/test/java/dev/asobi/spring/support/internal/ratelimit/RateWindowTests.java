package dev.asobi.spring.support.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RateWindowTests {

    private final RateWindow window = new RateWindow(2, Duration.ofNanos(100));

    @Test
    void allowsABurstThenWaitsForItsFirstToAge() {
        this.window.record(0);
        assertThat(this.window.delay(10)).isZero();
        this.window.record(10);

        assertThat(this.window.delay(30)).isEqualTo(70);
    }

    @Test
    void aRefundFreesThePlaceOfTheLatest() {
        this.window.record(0);
        this.window.record(10);
        this.window.record(100);
        assertThat(this.window.delay(100)).isEqualTo(10);

        this.window.refund();

        assertThat(this.window.delay(100)).isZero();
    }

    @Test
    void eventsThatWereHeldUpCountFromWhenTheyMovedOn() {
        long first = this.window.record(0);
        assertThat(this.window.isFilledSince(first)).isFalse();
        this.window.record(10);
        assertThat(this.window.isFilledSince(first)).isTrue();

        this.window.moveTo(500, first);

        assertThat(this.window.delay(500)).isEqualTo(100);
    }

    @Test
    void zeroIsNoLimit() {
        RateWindow unlimited = new RateWindow(0, Duration.ofSeconds(1));
        unlimited.record(0);

        assertThat(unlimited.delay(0)).isZero();
    }

    @Property(seed = "6", tries = 200)
    void waitsExactlyAsLongAsTheLimitNeeds(
            @ForAll @IntRange(min = 1, max = 20) int limit, @ForAll long start, @ForAll Random random) {
        RateWindow window = new RateWindow(limit, Duration.ofNanos(1000));
        List<Long> times = new ArrayList<>();
        long now = start;
        for (int event = 0; event < 200; event++) {
            now += (random.nextInt(10) == 0) ? random.nextInt(1500) : 0;
            long delay = window.delay(now);
            now += delay;
            if (times.size() >= limit) {
                assertThat(now - times.get(times.size() - limit)).isBetween(1000L, (delay > 0) ? 1000 : Long.MAX_VALUE);
            }
            window.record(now);
            times.add(now);
            if (random.nextInt(10) == 0) {
                window.refund();
                times.remove(times.size() - 1);
            } else if (random.nextInt(10) == 0) {
                int from = random.nextInt(times.size());
                window.moveTo(now, from);
                Collections.fill(times.subList(from, times.size()), now);
            }
        }
    }
}
