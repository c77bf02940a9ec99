package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

/** Times the sample in virtual time. It is no part of the build: {@code benchmarks/run virtual} runs it. */
@SpringBootTest
@EmbeddedAsobi(virtualTime = true, addressLimits = false)
class VirtualTimeFigures {

    @Autowired
    EmbeddedAsobiServer server;

    @Autowired
    AsobiFleets fleets;

    @Autowired
    MeterRegistry meters;

    @Test
    void measure() {
        this.fleets.get("wolves").resize(1);
        this.fleets.get("sheep").resize(0);
        report("One bot and the service's client, one minute", Duration.ofMinutes(1));
        this.fleets.get("wolves").resize(4);
        this.fleets.get("sheep").resize(40);
        report("45 players, ten minutes", Duration.ofMinutes(10));
    }

    private void report(String work, Duration play) {
        this.fleets.all().forEach((fleet) -> fleet.awaitReady(Duration.ofMinutes(1)));
        long[] millis = LongStream.range(0, 3).map((run) -> time(play)).toArray();
        long median = LongStream.of(millis).sorted().toArray()[1];
        System.out.printf(
                "%s: %d, %d and %d ms; the median is %d times real time%n",
                work, millis[0], millis[1], millis[2], play.toMillis() / median);
    }

    private long time(Duration play) {
        long before = acks();
        long start = System.nanoTime();
        this.server.advance(play);
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
        assertThat(acks() - before).as("inputs acknowledged").isGreaterThan(play.toSeconds());
        return millis;
    }

    private long acks() {
        return this.meters.get("asobi.ack.lag").timers().stream()
                .mapToLong((timer) -> timer.count())
                .sum();
    }
}
