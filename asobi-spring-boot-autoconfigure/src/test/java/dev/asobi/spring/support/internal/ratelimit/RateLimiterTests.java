package dev.asobi.spring.support.internal.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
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
        RateLimiter limiter = new RateLimiter(10, this.clock);
        note("now", limiter.acquire(Priority.NORMAL));
        note("spare", limiter.acquire(Priority.LOW));
        CompletableFuture<Void> cancelled = limiter.acquire(Priority.NORMAL);
        note("ordinary", limiter.acquire(Priority.NORMAL));
        note("urgent", limiter.acquire(Priority.HIGH));
        cancelled.cancel(false);

        this.clock.advance(Duration.ofMillis(1000));

        assertThat(this.served).containsExactly("now 0", "urgent 100", "ordinary 200", "spare 300");
    }

    @ParameterizedTest
    @CsvSource({"10, 1, 100", "10, 30, 30000", "10, 86400, 300000", "0, 0, 100"})
    void waitsOnlyForARealDelayAndNeverSpins(int rate, long retryAfterSeconds, long expected) {
        RateLimiter limiter = new RateLimiter(rate, this.clock);
        limiter.acquire(Priority.NORMAL);
        limiter.refused(Duration.ofSeconds(retryAfterSeconds));
        note("retry", limiter.acquire(Priority.NORMAL));

        this.clock.advance(Duration.ofMillis(400_000));

        assertThat(this.served).containsExactly("retry " + expected);
    }

    @Test
    void probesSlowlyWhileNothingIsAdmittedAndThenResumes() {
        RateLimiter limiter = new RateLimiter(1, this.clock);
        for (int turn = 0; turn < 10; turn++) {
            note("at", limiter.acquire(Priority.NORMAL).thenRun(() -> {
                if (this.clock.elapsed().toMillis() < 8000 || this.served.size() == 8) {
                    limiter.refused(Duration.ZERO);
                } else {
                    limiter.admitted();
                }
            }));
        }

        this.clock.advance(Duration.ofMillis(20_000));

        assertThat(this.served).endsWith("at 4000", "at 5000", "at 7000", "at 9000", "at 10000", "at 11000");
    }

    @Test
    void noLimitMeansNoWait() {
        RateLimiter limiter = new RateLimiter(0, this.clock);

        assertThat(Stream.generate(() -> limiter.acquire(Priority.NORMAL)).limit(100))
                .allMatch(CompletableFuture::isDone);
    }

    @Property(seed = "5", tries = 200)
    void noSecondEverHoldsMoreThanTheLimitAndEveryoneIsServed(
            @ForAll @IntRange(min = 1, max = 60) int rate, @ForAll Random random) {
        TestClock clock = new TestClock();
        RateLimiter limiter = new RateLimiter(rate, clock);
        List<Long> times = new ArrayList<>();
        List<CompletableFuture<Void>> turns = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            switch (random.nextInt(20)) {
                case 0 -> clock.advance(Duration.ofMillis(random.nextInt(3000)));
                case 1 -> clock.advance(Duration.ofMillis(random.nextInt(30)));
                case 2 -> clock.stall(Duration.ofMillis(random.nextInt(1500)));
                case 3 -> limiter.refused(Duration.ofSeconds(random.nextInt(3)));
                case 4 -> limiter.admitted();
                default -> {
                    CompletableFuture<Void> turn = limiter.acquire(Priority.values()[random.nextInt(3)]);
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
