package dev.asobi.spring.client.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.internal.WireSamples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What acks say about lag and readiness, with the default {@code max-ack-lag}. */
class AcksTests {

    private static final long MILLI = 1_000_000;

    private static final long LIMIT = 5000 * MILLI;

    private final List<Long> lagMillis = new ArrayList<>();

    private final AtomicInteger warnings = new AtomicInteger();

    private final Acks acks = new Acks(LIMIT, (lag) -> this.lagMillis.add(lag / MILLI), this.warnings::incrementAndGet);

    @Test
    void theRecordedGameThatAcksItsStepsRecordsNoLag() throws IOException {
        for (JsonNode line : WireSamples.recording("other-games/steps")) {
            long now = line.path("ms").asLong() * MILLI;
            if (line.at("/send/type").asString("").equals("world.input")) {
                send(now);
            } else if (line.at("/recv/type").asString("").equals("world.ack")) {
                this.acks.acknowledged(line.at("/recv/payload/seq").asLong(), now);
            }
        }
        assertThat(this.warnings).hasValue(1);
        assertThat(this.lagMillis).isEmpty();
        assertThat(this.acks.oldestAge(60_000 * MILLI)).isZero();
    }

    @ParameterizedTest(name = "from {0}, {1} steps for each input")
    @CsvSource({"0, 0.5", "1, 0.5", "1, 0.1", "1, 0.9", "0, 1", "1, 10", "5000, 0.5", "1798275906177, 100"})
    void aGamesOwnNumbersAreFoundOutWhereverTheyStart(long first, double pace) {
        long last = -1;
        for (int input = 0; input < 600; input++) {
            long now = input * 100 * MILLI;
            send(now);
            long step = first + (long) (input * pace);
            if (step > last) {
                this.acks.acknowledged(step, now + 50 * MILLI);
            }
            last = step;
            assertThat(this.acks.oldestAge(now + 99 * MILLI)).isLessThan(LIMIT);
        }
        assertThat(this.warnings).hasValue(1);
        assertThat(this.lagMillis).as("only a true first lag").isIn(List.of(), List.of(50L));
    }

    @ParameterizedTest
    @CsvSource({"100, true", "1000, true", "4000, true", "8000, false"})
    void acksThatAreMerelyLateAreAllMeasured(int delayMillis, boolean ready) {
        List<Long> stamps = new ArrayList<>();
        int behind = delayMillis / 50;
        for (int input = 0; input < 600; input++) {
            long now = input * 50 * MILLI;
            if (input >= behind) {
                this.acks.acknowledged(stamps.get(input - behind), now);
                assertThat(this.acks.oldestAge(now) <= LIMIT).isEqualTo(ready);
            }
            stamps.add(send(now));
        }
        assertThat(this.warnings).hasValue(0);
        assertThat(this.lagMillis).hasSize(600 - behind).containsOnly((long) delayMillis);
    }

    @Test
    void anEarlierProcesssStampIsNoGamesNumber() {
        send(0);
        this.acks.acknowledged(700, 50 * MILLI);
        this.acks.acknowledged(send(100 * MILLI), 180 * MILLI);
        assertThat(this.warnings).hasValue(0);
        assertThat(this.lagMillis).containsExactly(80L);
    }

    @Test
    void stampsThatTheUserChoseAreMeasured() {
        for (long step = 0; step < 10; step++) {
            this.acks.chosen(step);
            this.acks.sent(step, "input", step * 100 * MILLI);
            this.acks.acknowledged(step, (step * 100 + 30) * MILLI);
        }
        assertThat(this.lagMillis).hasSize(10).containsOnly(30L);
    }

    @Test
    void theRecordedTeleportsLeaveNoDebtAndNoFalseLag() throws IOException {
        for (JsonNode line : WireSamples.recording("other-games/jumps")) {
            long now = line.path("ms").asLong() * MILLI;
            JsonNode payload = line.at("/recv/payload");
            if (line.at("/send/type").asString("").equals("world.input")) {
                send(now);
            } else if (payload.has("seq")) {
                this.acks.acknowledged(payload.path("seq").asLong(), now);
            } else if (payload.has("zone") && !payload.has("frame_seq")) {
                this.acks.mayBeLost(now);
            }
        }
        assertThat(this.lagMillis).containsExactly(13L);
        assertThat(this.acks.pending(7000 * MILLI)).isZero();
    }

    @Test
    void acksThatStopAreADebtThatOnlyGrows() {
        this.acks.acknowledged(send(0), 50 * MILLI);
        LongStream.rangeClosed(1, 2000).forEach((input) -> send(input * 100 * MILLI));
        assertThat(this.acks.oldestAge(200_100 * MILLI)).isEqualTo(200_000 * MILLI);
    }

    private long send(long now) {
        long stamp = this.acks.nextStamp();
        this.acks.sent(stamp, "input", now);
        return stamp;
    }
}
