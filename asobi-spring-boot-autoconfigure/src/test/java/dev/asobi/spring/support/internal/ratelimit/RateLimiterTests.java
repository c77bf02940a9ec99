package dev.asobi.spring.support.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimiterTests {

    private final TestClock clock = new TestClock();

    private final List<String> served = new ArrayList<>();

    @Test
    void spacesTurnsEvenlyUrgentFirstAndSpareLast() {
        RateLimiter pacer = new RateLimiter(10, this.clock);
        note("now", pacer.turn(false));
        note("spare", pacer.spareTurn());
        CompletableFuture<Void> cancelled = pacer.turn(false);
        note("ordinary", pacer.turn(false));
        note("urgent", pacer.turn(true));
        cancelled.cancel(false);

        this.clock.advance(Duration.ofMillis(1000));

        assertThat(this.served).containsExactly("now 0", "urgent 100", "ordinary 200", "spare 300");
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 100", "10, 30, 30000", "10, 86400, 300000", "0, 0, 100"})
    void waitsOnlyForARealDelayAndNeverSpins(int rate, long retryAfterSeconds, long expected) {
        RateLimiter pacer = new RateLimiter(rate, this.clock);
        pacer.turn(false);
        pacer.refused(Duration.ofSeconds(retryAfterSeconds));
        note("retry", pacer.turn(false));

        this.clock.advance(Duration.ofMillis(400_000));

        assertThat(this.served).containsExactly("retry " + expected);
    }

    @Test
    void probesSlowlyWhileNothingIsAdmittedAndThenResumes() {
        RateLimiter pacer = new RateLimiter(1, this.clock);
        for (int turn = 0; turn < 10; turn++) {
            note("at", pacer.turn(false).thenRun(() -> {
                if (this.clock.elapsed().toMillis() < 8000 || this.served.size() == 8) {
                    pacer.refused(Duration.ZERO);
                } else {
                    pacer.admitted();
                }
            }));
        }

        this.clock.advance(Duration.ofMillis(20_000));

        assertThat(this.served).endsWith("at 4000", "at 5000", "at 7000", "at 9000", "at 10000", "at 11000");
    }

    @Test
    void noLimitMeansNoWait() {
        RateLimiter pacer = new RateLimiter(0, this.clock);

        assertThat(Stream.generate(() -> pacer.turn(false)).limit(100)).allMatch(CompletableFuture::isDone);
    }

    @Property(seed = "5", tries = 200)
    void noSecondEverHoldsMoreThanTheLimitAndEveryoneIsServed(
            @ForAll @IntRange(min = 1, max = 60) int rate, @ForAll Random random) {
        TestClock clock = new TestClock();
        RateLimiter pacer = new RateLimiter(rate, clock);
        List<Long> times = new ArrayList<>();
        List<CompletableFuture<Void>> turns = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            switch (random.nextInt(20)) {
                case 0 -> clock.advance(Duration.ofMillis(random.nextInt(3000)));
                case 1 -> clock.advance(Duration.ofMillis(random.nextInt(30)));
                case 2 -> clock.stall(Duration.ofMillis(random.nextInt(1500)));
                case 3 -> pacer.refused(Duration.ofSeconds(random.nextInt(3)));
                case 4 -> pacer.admitted();
                default -> {
                    CompletableFuture<Void> turn =
                            random.nextBoolean() ? pacer.turn(random.nextBoolean()) : pacer.spareTurn();
                    turn.thenRun(() -> times.add(clock.nanoTime()));
                    turns.add(turn);
                    if (random.nextInt(10) == 0) {
                        turn.cancel(false);
                    }
                }
            }
        }
        clock.advance(Duration.ofMillis(1_000_000));

        assertThat(turns).allMatch(CompletableFuture::isDone);
        for (int index = rate; index < times.size(); index++) {
            assertThat(times.get(index) - times.get(index - rate)).isGreaterThanOrEqualTo(1_000_000_000);
        }
    }

    private void note(String name, CompletableFuture<Void> turn) {
        turn.thenRun(() -> this.served.add(name + " " + this.clock.elapsed().toMillis()));
    }
}
