package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.internal.concurrent.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SignInExecutorTests {

    /** A loop with no thread would hold its step until every other loop had run out of work. */
    @Test
    void noStepWaitsBehindTheLoopsForAThread() {
        List<Runnable> loops = new ArrayList<>();
        List<Integer> ran = new ArrayList<>();
        SignInExecutor work = new SignInExecutor(loops::add);
        IntStream.range(0, 100).forEach((step) -> work.submit(() -> ran.add(step), false));

        assertThat(loops).hasSize(Workers.SIGN_IN_THREADS);
        loops.forEach(Runnable::run);
        assertThat(ran).hasSize(100);
    }
}
