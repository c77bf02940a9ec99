package dev.asobi.spring.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.support.TestDefaults;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The fault run in virtual time, with the limits on each player in force. A seed decides the whole run. */
@ExtendWith(OutputCaptureExtension.class)
class SeededFaultRunTests {

    private static final int BOTS = Integer.getInteger("faults.bots", 28);

    private static final int SECONDS = Integer.getInteger("faults.seconds", 30);

    static LongStream seeds() {
        return TestDefaults.seeds("faults", 3);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void botsComeOutWhole(long seed, CapturedOutput output) {
        run(seed, SECONDS);
        assertThat(output.getAll()).doesNotContain("A task failed in virtual time", "has given up");
    }

    @Test
    @Tag("slow")
    void aSeedGivesTheSameFramesAgain() {
        assertThat(run(0, 10)).isEqualTo(run(0, 10));
    }

    /** Returns a checksum of every frame and its time. */
    private static long run(long seed, int seconds) {
        try (Clients clients =
                        Clients.inVirtualTime((server) -> server.seed(seed).historySize(0));
                Herd herd = new Herd(
                        clients,
                        BOTS,
                        true,
                        List.of(Checksum.class),
                        "asobi.wire=" + ((seed % 2 == 0) ? "binary" : "json"))) {
            herd.warmUp();
            herd.errands.resting = false;
            Mayhem mayhem = new Mayhem(seed, clients.server(), herd).inVirtualTime();
            int steps = (int) Duration.ofSeconds(seconds).dividedBy(Mayhem.STEP);
            for (int step = 1; step <= steps; step++) {
                clients.server().advance(Mayhem.STEP);
                mayhem.at(step, steps).run();
            }
            herd.recover();
            return herd.bean(Checksum.class).sum;
        }
    }

    static class Checksum implements AsobiFrameTap {

        long sum;

        @Override
        public void tap(Event event) {
            this.sum = 31 * this.sum + Objects.hash(event.time(), event.client().name(), event.text(), event.bytes());
        }
    }
}
